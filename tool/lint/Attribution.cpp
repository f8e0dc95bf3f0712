#include "tool/lint/Attribution.h"

#include "tool/support/Paths.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace mpitidy::tool {

using checks::Finding;

/// Each live unit holds a syntax tree, so those that only have notes are
/// limited.
constexpr size_t MostLiveForNotes = 4;

std::vector<unsigned> unitsToQuote(const checks::AnalysisResult &Found,
                                   const link::Linker &Link,
                                   const link::ModuleStore &Store) {
  SetVector<unsigned> Wanted;
  if (!Found.Trace.empty())
    Wanted.insert(Link.View.home());
  for (const Finding &Each : Found.Findings)
    Wanted.insert(Link.unitAt(Each.Where.Begin));
  const size_t Most = Wanted.size() + MostLiveForNotes;
  for (const Finding &Each : Found.Findings)
    for (const checks::Note &Said : Each.Notes)
      if (Said.Where && Wanted.size() < Most)
        Wanted.insert(Link.unitAt(Said.Where.Begin));
  Wanted.remove_if([&](unsigned Each) { return Store.isLive(Each); });
  return {Wanted.begin(), Wanted.end()};
}

/// Returns false if some edit is in another part.
static bool localize(ir::Edits &Fix, unsigned Part) {
  return all_of(Fix, [&](ir::Edit &Each) {
    return link::partOf(
               std::exchange(Each.Where, link::localTo(Each.Where)).Begin) ==
           Part;
  });
}

/// Gives the finding the positions that its own unit knows.
static void localize(Finding &Found, const link::Linker &Link,
                     ArrayRef<const Unit *> Sources) {
  const unsigned Part = link::partOf(Found.Where.Begin);
  Found.Where = link::localTo(Found.Where);
  if (!localize(Found.Fix, Part))
    Found.Fix.clear();
  for (checks::Note &Each : Found.Notes) {
    if (!localize(Each.Fix, Part))
      Each.Fix.clear();
    const ir::Range Linked =
        std::exchange(Each.Where, link::localTo(Each.Where));
    if (!Linked || link::partOf(Linked.Begin) == Part)
      continue;
    Each.Where = {};
    if (const auto At = Link.module().Syntax->locate(Linked.Begin))
      Each.Elsewhere.emplace(
          realPath(At->Path, Sources[Link.unitAt(Linked.Begin)]->Folder),
          At->Offset);
  }
}

LintResult reportInOwners(std::vector<Finding> Findings,
                          const link::Linker &Link,
                          ArrayRef<const Unit *> Sources,
                          const LiveUnits &Live) {
  std::map<unsigned, std::vector<Finding>> ByOwner;
  for (Finding &Each : Findings) {
    const unsigned Owner = Link.unitAt(Each.Where.Begin);
    if (!is_contained(Sources[Owner]->Options->Analysis.Enabled, Each.Check))
      continue;
    localize(Each, Link, Sources);
    ByOwner[Owner].push_back(std::move(Each));
  }

  LintResult All;
  for (auto &[Owner, Own] : ByOwner) {
    ParsedUnit &Parsed = *Live.at(Owner);
    LintResult Shown = Parsed.report(std::move(Own));
    for (Diagnostic &Each : Shown.Diagnostics)
      Each.InBrokenUnit = Parsed.IsBroken;
    if (Owner != Link.View.home())
      Shown.Read.clear();
    All.add(std::move(Shown));
  }
  return All;
}

} // namespace mpitidy::tool
