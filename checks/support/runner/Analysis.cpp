#include "checks/support/runner/Analysis.h"

#include "checks/support/runner/RunObserver.h"
#include "lib/engine/explore/Explorer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace mpitidy::checks {

std::vector<llvm::StringRef> checkNames() {
  std::set<llvm::StringRef> Names;
  for (const Check &Each : allChecks())
    Names.insert(Each.Name);
  return {Names.begin(), Names.end()};
}

/// The functions of other units through which some fault is reached.
static std::set<const ir::Function *>
importedFunctionsIn(llvm::ArrayRef<Candidate> Faults) {
  std::set<const ir::Function *> Imported;
  for (const Candidate &Each : Faults)
    for (const ir::Node *Step : Each.Where)
      if (Step->Owner && Step->Owner->IsImported)
        Imported.insert(Step->Owner);
  return Imported;
}

static Candidate candidateInText(Fault Found) {
  Found.RestsOn = Basis::Text;
  const ir::Node *Call = Found.BlamedCall;
  return {.Where = Call ? engine::Place{Call} : engine::Place(),
          .Found = std::move(Found),
          .Root = Call ? Call->Owner : nullptr};
}

/// Replaces the names of MPI's C binding with those of the unit's language.
static Finding reword(Finding Found, const ir::Syntax &Syntax) {
  Found.Message = Syntax.reword(Found.Message, Found.Where);
  Found.Advice = Syntax.reword(Found.Advice, Found.Where);
  for (Note &Each : Found.Notes)
    Each.Message = Syntax.reword(Each.Message, Found.Where);
  for (std::string &Line : Found.Picture)
    Line = Syntax.reword(Line, Found.Where);
  return Found;
}

static void traceDisabledChecks(llvm::ArrayRef<llvm::StringRef> Enabled,
                                llvm::raw_ostream &Trace) {
  std::vector<llvm::StringRef> Disabled = checkNames();
  llvm::erase_if(Disabled, [&](llvm::StringRef Name) {
    return !Name.starts_with("mpi-") || llvm::is_contained(Enabled, Name);
  });
  if (!Disabled.empty())
    Trace << "default checks that are switched off: "
          << llvm::join(Disabled, ", ") << '\n';
}

AnalysisResult analyze(const ir::Module &Unit, const AnalysisOptions &Options) {
  AnalysisResult Result;
  const ir::Syntax &Syntax = *Unit.Syntax;
  CheckSet Checks(Syntax, Options.Enabled);
  RunRecords Records(Unit);
  Records.ForPolicy.RunsAlone = Options.ProcessCounts == std::vector{1};
  FaultTrace Decisions(Unit, Options.Traced);
  Policy Rules(Records.ForPolicy,
               [&](const Candidate &Faulty, const Drop &Reason) {
                 Decisions.dropped(Faulty, Reason);
               });
  RunObserver Observer(Checks, Rules, Records, Decisions);

  llvm::raw_string_ostream Trace(Result.Trace);
  const engine::ExploreOptions Exploring{Options.ProcessCounts, Options.Traced,
                                         &Trace};
  Result.Cutoffs = engine::explore(
      Unit, Exploring, Observer, Result.Stats,
      [](const ir::Function &Each) { return !Each.IsImported; });
  // An imported function's own run shows whether its fault needs our caller.
  if (auto Imported = importedFunctionsIn(Rules.accepted()); !Imported.empty())
    engine::explore(
        Unit, Exploring, Observer, Result.Stats,
        [&](const ir::Function &Each) { return Imported.contains(&Each); });
  Records.ForStatistics.addTo(Result.Stats, Unit);
  for (Fault &Found : Checks.check(Unit))
    Rules.judge(candidateInText(std::move(Found)));

  std::vector<Candidate> Reported = Rules.conclude();
  reviewFixes(Unit, Records.ForFixes, Reported, Rules.accepted());
  for (const Candidate &Each : Reported) {
    Decisions.reported(Each);
    Result.Findings.push_back(reword(Each.Found, Syntax));
  }
  Decisions.print(Trace);
  if (!Result.Trace.empty())
    traceDisabledChecks(Options.Enabled, Trace);
  llvm::stable_sort(Result.Findings, [&](const Finding &A, const Finding &B) {
    return Syntax.shownAt(A.Where.Begin) < Syntax.shownAt(B.Where.Begin);
  });
  return Result;
}

} // namespace mpitidy::checks
