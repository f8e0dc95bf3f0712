#include "tool/lint/SpanningFix.h"

#include "checks/support/fixes/ValueFlow.h"
#include "tool/support/Paths.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace mpitidy::tool {

using checks::Applicability;
using checks::Finding;

std::vector<unsigned> unitsBehindFix(const Finding &Found,
                                     const link::Linker &Link) {
  SetVector<unsigned, std::vector<unsigned>> All;
  if (Found.onlyRepair().empty())
    return {};
  All.insert(Link.unitAt(Found.Where.Begin));
  All.insert(Link.View.home());
  for (const ir::Edit &Each : Found.onlyRepair())
    All.insert(Link.unitAt(Each.Where.Begin));
  for (const checks::Note &Each : Found.Notes)
    if (Each.Where)
      All.insert(Link.unitAt(Each.Where.Begin));
  for (const ir::Node &Each : Link.module().nodes())
    if (Each.is(ir::NodeKind::MpiCall) && Each.Where &&
        is_contained(Found.Premises.Names, Each.Name))
      All.insert(Link.unitAt(Each.Where.Begin));
  return All.takeVector();
}

/// What lies in the unit, with the positions that the unit knows.
static Finding shareOf(const Finding &Found, unsigned Unit,
                       const link::Linker &Link) {
  auto IsThere = [&](ir::Range Where) {
    return Where && Link.unitAt(Where.Begin) == Unit;
  };
  Finding Share{.Check = Found.Check, .Premises = Found.Premises};
  if (IsThere(Found.Where))
    Share.Where = link::localTo(Found.Where);
  for (const checks::Note &Each : Found.Notes)
    if (IsThere(Each.Where))
      Share.Notes.push_back({link::localTo(Each.Where)});
  for (const ir::Edit &Each : Found.onlyRepair())
    if (IsThere(Each.Where))
      Share.Fix.push_back({link::localTo(Each.Where), Each.Text, Each.How});
  return Share;
}

/// Whether the check has loaded all the unit's functions that may use what the
/// premises name.
static bool isLoadedWhole(unsigned Unit, const checks::FixPremises &Premises,
                          const CheckedUnits &Units) {
  DenseSet<const link::Definition *> Loaded;
  StringSet<> Functions;
  for (const ir::Function *Each : Units.Link.loaded()) {
    Loaded.insert(Units.Link.definitionOf(*Each));
    if (Each->ReachesMpi)
      Functions.insert(checks::wordFor(*Each));
  }
  const bool NamesOnlyMpiCode = all_of(Premises.Names, [&](StringRef Name) {
    return Name.starts_with("MPI_") || Functions.contains(Name);
  });
  return all_of(
      Units.Whole.definitionsIn(Unit), [&](const link::Definition *Each) {
        return Loaded.contains(Each) ||
               (NamesOnlyMpiCode && !Each->Does.has(link::Trait::CallsMpi));
      });
}

/// The unit's functions were run only through the callers in this check, so no
/// other file may call them.
static void forbidOtherCallers(unsigned Unit, const link::Linker &Link,
                               checks::FixPremises &Premises) {
  for (const ir::Function *Each : Link.loaded())
    if (Each->Unit == Unit && Each->ReachesMpi && !Each->IsEntry &&
        Each->Linked.Links != ir::Linkage::Internal)
      Premises.NamesElsewhere.push_back(checks::wordFor(*Each));
}

/// Whether the runs of the home unit's program are all the runs that the edits
/// affect, and all of their text has been reviewed.
static bool isOneProgram(const Finding &Found, ArrayRef<unsigned> Reviewed,
                         const CheckedUnits &Units) {
  const link::Linker &Link = Units.Link;
  const unsigned Home = Link.View.home();
  return Units.Whole.entryOf(Home) &&
         all_of(Found.onlyRepair(),
                [&](const ir::Edit &Each) {
                  return Link.unitAt(Each.Where.Begin) == Home;
                }) &&
         all_of(Link.loaded(), [&](const ir::Function *Each) {
           return is_contained(Reviewed, Each->Unit);
         });
}

SpanningFix reviewInEachUnit(const Finding &Found, const CheckedUnits &Units,
                             LintResult &Into) {
  const link::Linker &Link = Units.Link;
  const unsigned Owner = Link.unitAt(Found.Where.Begin);
  SpanningFix Result{.Premises = Found.Premises};
  checks::FixPremises &Premises = Result.Premises;
  std::vector<unsigned> Reviewed;
  std::vector<unsigned> InView;
  for (unsigned Unit : unitsBehindFix(Found, Link)) {
    const std::string File = realPath(Units.Sources[Unit]->File);
    const auto Parsed = Units.Live.find(Unit);
    Finding Share = shareOf(Found, Unit, Link);
    const bool IsEdited = !Share.Fix.empty();
    if (Parsed == Units.Live.end()) {
      if (IsEdited)
        return {};
      Result.Against.push_back(
          {Premises.ifUnproven(), formatv("'{0}'", shortPath(File))});
      continue;
    }

    // A finding with no edit would not be reviewed.
    if (!IsEdited)
      Share.Fix.emplace_back();
    Parsed->second->review(Share);
    Reviewed.push_back(Unit);
    append_range(Premises.NamesElsewhere, Share.Premises.NamesElsewhere);
    if (Share.Trust == Applicability::None)
      return {};
    if (Share.Trust != Applicability::Safe)
      Result.Against.push_back(
          {Share.Trust, StringRef(Share.Notes.back().Message)
                            .split("first check ")
                            .second.str()});
    if (IsEdited) {
      const EditSet Own = Parsed->second->spell(Share.onlyRepair(), Into);
      if (Own.empty() || !fitsInto(Own, Result.Edits))
        return {};
      Result.Edits.insert(Own.begin(), Own.end());
    }
    Result.InBrokenUnit |= Parsed->second->IsBroken;

    if (Unit == Link.View.home() || isLoadedWhole(Unit, Premises, Units)) {
      InView.push_back(Unit);
      Result.SourcesInView.push_back(File);
    } else if (Unit == Owner && !Premises.Names.empty()) {
      Result.Against.push_back(
          {Premises.ifUnproven(), "the other functions of this file"});
    }
  }

  if (!isOneProgram(Found, Reviewed, Units))
    append_range(Premises.NamesElsewhere, Premises.Names);
  if (!Premises.NamesElsewhere.empty())
    for (unsigned Unit : InView)
      if (Unit != Link.View.home())
        forbidOtherCallers(Unit, Link, Premises);
  return Result;
}

} // namespace mpitidy::tool
