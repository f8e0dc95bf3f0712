#include "tool/lsp/Board.h"

#include "tool/languages/FileKinds.h"
#include "tool/support/Escaping.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace mpitidy::tool {

static bool isSame(const Mark &One, const Mark &Other) {
  return One.Check == Other.Check && One.Shown.range == Other.Shown.range &&
         One.Shown.message == Other.Shown.message;
}

std::vector<Posted> Board::marksOn(const std::string &File) const {
  std::vector<Posted> All;
  bool IsIncluded = false;
  for (const std::string &Source : make_first_range(Open)) {
    const Answer *Given = Answers.answerFor(Source);
    if (!Given)
      continue;
    IsIncluded |= Source != File && binary_search(Given->Read, File);
    for (const Mark &Each : Given->Marks)
      if (Each.File == File)
        All.push_back({&Each, &Source});
  }
  std::ranges::stable_partition(
      All, [&](const Posted &Each) { return *Each.Source == File; });
  // A header need not compile by itself if it is checked as part of a source.
  const bool IsCovered = IsIncluded && kindOfFile(File) == FileKind::Header;
  std::vector<Posted> Distinct;
  for (const Posted &Each : All)
    if (!(IsCovered && Each.What->Check.empty()) &&
        none_of(Distinct, [&](const Posted &Kept) {
          return Kept.Source != Each.Source && isSame(*Kept.What, *Each.What);
        }))
      Distinct.push_back(Each);
  return Distinct;
}

json::Value Board::diagnosticOf(const Mark &Made) const {
  json::Value Sent = Made.Shown;
  json::Object &Fields = *Sent.getAsObject();
  if (!Made.Check.empty())
    Fields["code"] = Made.Check;
  if (!ShowsNotes && Made.Shown.relatedInformation) {
    std::string Message = Made.Shown.message;
    for (const auto &[Where, Note] : *Made.Shown.relatedInformation)
      Message += formatv("\n{0}:{1}: note: {2}",
                         printable(sys::path::filename(Where.uri.file())),
                         Where.range.start.line + 1, Note);
    Fields["message"] = Message;
    Fields.erase("relatedInformation");
  }
  return Sent;
}

std::vector<json::Value> Board::update(const std::string &Source) {
  std::set<std::string> Files = std::exchange(MarkedBy[Source], {Source});
  if (const Answer *Given = Answers.answerFor(Source)) {
    for (const Mark &Each : Given->Marks)
      MarkedBy[Source].insert(Each.File);
    // Whether a header is covered may have changed too.
    for (const std::string &File : Given->Read)
      if (Open.contains(File))
        MarkedBy[Source].insert(File);
  }
  Files.insert(MarkedBy[Source].begin(), MarkedBy[Source].end());

  std::vector<json::Value> Due;
  for (const std::string &File : Files) {
    const auto Edited = Open.find(File);
    // Without its own answer, a document might look clean.
    if (Edited != Open.end() && !Answers.answerFor(File))
      continue;
    json::Array Diagnostics;
    for (const Posted &Each : marksOn(File))
      Diagnostics.push_back(diagnosticOf(*Each.What));
    if (Edited == Open.end() && !Published.contains(File) &&
        Diagnostics.empty())
      continue;
    json::Value Params = json::Object{{"uri", uriOf(File, Open).uri().str()},
                                      {"diagnostics", std::move(Diagnostics)}};
    if (Edited != Open.end())
      (*Params.getAsObject())["version"] = Edited->second.Version;
    if (const std::string Text = formatv("{0}", Params);
        std::exchange(Published[File], Text) != Text)
      Due.push_back(std::move(Params));
  }
  return Due;
}

json::Value Board::clear(const std::string &File) {
  Published.erase(File);
  return json::Object{{"uri", uriOf(File, Open).uri().str()},
                      {"diagnostics", json::Array()}};
}

} // namespace mpitidy::tool
