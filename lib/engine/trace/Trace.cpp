#include "lib/engine/trace/Trace.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::engine {

constexpr std::size_t NotesPerNode = 4;
constexpr std::size_t LongestQuote = 60;

void Trace::note(const ir::Node &At, const llvm::Twine &What,
                 llvm::ArrayRef<std::string> Details) {
  std::string Text = (line(At) + ": " + What).str();
  if (auto Known = ByText.find(Text); Known != ByText.end()) {
    Entry &Same = Entries[Known->second];
    ++Same.Times;
    for (const std::string &Each : Details)
      if (!llvm::is_contained(Same.Details, Each))
        Same.Details.push_back(Each);
    return;
  }
  auto &Here = ByNode[&At];
  if (Here.size() == NotesPerNode) {
    ++Entries[Here.back()].Dropped;
    return;
  }
  Here.push_back(Entries.size());
  ByText[Text] = Entries.size();
  Entries.push_back({std::move(Text), Details.vec()});
}

void Trace::noteReason(const ir::Node &At, const llvm::Twine &Why) {
  std::string Text = (line(At) + ": " + Why).str();
  auto [Known, IsNew] = ByText.try_emplace(Text, Entries.size());
  if (IsNew)
    Entries.push_back({std::move(Text)});
  else
    ++Entries[Known->second].Times;
}

std::string Trace::line(const ir::Node &At) const {
  // A node that the source does not spell is shown at its first operand that
  // is.
  const ir::Node *Placed = &At;
  while (!Placed->Where && !Placed->Operands.empty())
    Placed = Placed->Operands.front();
  if (!Placed->Where)
    return "an unknown line";
  return line(Placed->Where.Begin);
}

std::string Trace::line(ir::Position At) const {
  return Unit.Syntax->line(At, Root.Where ? Root.Where.Begin : At);
}

std::string Trace::quote(ir::Range Where) const {
  std::string Text = Where ? Unit.Syntax->text(Where) : "";
  if (Text.empty() || Text.size() > LongestQuote ||
      llvm::is_contained(Text, '\n'))
    return "";
  return "'" + Text + "'";
}

std::string Trace::mpiName(llvm::StringRef Name, const ir::Node &At) const {
  return Unit.Syntax->reword(Name, At.Where);
}

} // namespace mpitidy::engine
