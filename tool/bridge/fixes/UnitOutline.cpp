#include "tool/bridge/fixes/UnitOutline.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace mpitidy::tool {

UnitOutline::UnitOutline(const UnitText &Unit) {
  for (const frontend::File &Each : Unit.Files)
    Files.emplace_back(Each, Unit.Language);
  inheritConditions();
  for (const Outline &File : Files)
    for (const Statement &Each : File.Statements)
      for (const Statement::Definition &Made : Each.Defines)
        Definitions[Made.Name].push_back({{&File, &Each}, &Made});
}

const Outline *UnitOutline::fileOf(const frontend::Span &At) const {
  auto Found = find_if(Files, [&](const Outline &Each) {
    return Each.Source.Bytes == At.In.Bytes;
  });
  return Found == Files.end() ? nullptr : &*Found;
}

SmallVector<Located> UnitOutline::statementsAt(const frontend::Span &At) const {
  SmallVector<Located> Found;
  if (const Outline *File = fileOf(At))
    for (const Statement &Each : File->Statements)
      // A statement's text leaves out the `;` after which a fix may insert.
      if (Each.Begin < At.End && At.Begin <= Each.End && !Each.IsDirective)
        Found.emplace_back(File, &Each);
  return Found;
}

/// Adds to each file's statements the conditions under which the file is
/// included. Of several includes, the one with the fewest conditions counts.
void UnitOutline::inheritConditions() {
  std::map<const Outline *, Conditions> Known{{&Files.front(), {}}};
  for (bool Changed = true; std::exchange(Changed, false);)
    for (const auto &[Includer, Outer] : Known)
      for (const Statement &Each : Includer->Statements)
        for (const Outline &File : Files) {
          if (Each.Includes.empty() || !is_contained(File.Names, Each.Includes))
            continue;
          Conditions Under = Each.Under;
          Under.insert(Outer.begin(), Outer.end());
          auto [Entry, IsNew] = Known.try_emplace(&File, Under);
          if (IsNew || Under.size() < Entry->second.size()) {
            Entry->second = std::move(Under);
            Changed = true;
          }
        }
  for (Outline &File : Files)
    for (Statement &Each : File.Statements)
      Each.Under.insert(Known[&File].begin(), Known[&File].end());
}

} // namespace mpitidy::tool
