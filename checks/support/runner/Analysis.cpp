#include "checks/support/runner/Analysis.h"

#include "checks/support/runner/Advice.h"
#include "checks/support/runner/RunObserver.h"
#include "lib/analysis/handles/LostHandles.h"
#include "lib/analysis/handles/UnsettledHandles.h"
#include "lib/engine/Limits.h"
#include "lib/engine/divergence/MutualSends.h"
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

/// Runs the functions of other units that lead to a fault. Their own runs show
/// whether it needs this unit's caller.
static void runImportedOwners(engine::Exploration &Runs, const Policy &Rules,
                              const ir::Module &Unit) {
  llvm::SetVector<const ir::Function *> Imported;
  auto Add = [&](const engine::Place &Calls) {
    for (const ir::Node *Each : Calls)
      if (Each->Owner && Each->Owner->IsImported)
        Imported.insert(Each->Owner);
  };
  for (const Candidate &Each : Rules.accepted()) {
    Add(Each.Where);
    Add(Each.Found.BlamedPlace);
  }
  for (const engine::DivergentCollective &Each : Runs.divergent())
    Add(Each.Where);
  // A specialization has no runs, but its source may also be lowered alone.
  std::set<ir::Range> Specialized;
  for (const ir::Function *Each : Imported)
    if (Each->IsSpecialization && Each->Where)
      Specialized.insert(Each->Where);
  for (const ir::Function &Each : Unit.Functions)
    if (Each.IsImported && Specialized.contains(Each.Where))
      Imported.insert(&Each);
  for (const ir::Function *Each : Imported)
    Runs.run(*Each);
}

/// Runs the programs that call a function whose fault rests on how it is
/// called. They may refute that, or show it better.
static void runCallingPrograms(engine::Exploration &Runs, const Policy &Rules,
                               llvm::ArrayRef<Unsettled> Handles,
                               analysis::ModuleIndex &Index) {
  llvm::SetVector<const ir::Function *> Roots;
  for (const Unsettled &Each : Handles)
    if (Each.At)
      Roots.insert(Each.Call->Owner);
  for (const Candidate &Each : Rules.accepted())
    if (Each.AssumesAllRanks || Each.AssumesAnyCount)
      Roots.insert(Each.Root);
  for (const engine::DivergentCollective &Each : Runs.divergent())
    if (Each.showsInWorlds())
      Roots.insert(Each.Where.back()->Owner);
  link::Linker &Link = Index.Link;
  for (const ir::Function *Root : Roots) {
    if (Root->IsEntry)
      continue;
    auto Programs = Link.View.programsReaching(*Link.definitionOf(*Root));
    std::erase_if(Programs, [](const link::Definition *Each) {
      return Each->Does.Weight > engine::limits::WholeProgramWeight;
    });
    for (const link::Definition *Each :
         llvm::ArrayRef(Programs).take_front(engine::limits::CallingPrograms))
      if (const ir::Function *Entry = Link.load(*Each)) {
        Index.catchUp();
        Runs.run(*Entry);
      }
  }
}

static Candidate candidateInText(Fault Found) {
  Found.RestsOn = Basis::Text;
  const ir::Node *Call = Found.BlamedCall;
  return {.Where = Call ? engine::Place{Call} : engine::Place(),
          .Found = std::move(Found),
          .Root = Call ? Call->Owner : nullptr};
}

/// Judges a fault that the text shows in the fate of the resource which `Made`
/// makes or starts. A run's account of that resource is the better one, but its
/// fault with another resource hides nothing.
static void judgeFate(Policy &Rules, Fault Found, const engine::Place &Made) {
  const ir::Function *Owner = Made.back()->Owner;
  bool HasOtherFault = false;
  for (const Candidate &Each : Rules.accepted()) {
    const bool IsOfFate = Each.On.About == Aspect::Lifetime;
    if (IsOfFate && (llvm::is_contained(Each.Where, Made.back()) ||
                     Each.Found.Where == Found.Where))
      return;
    HasOtherFault |= !IsOfFate && Each.On.About != Aspect::Independent &&
                     llvm::any_of(Each.Where, [&](const ir::Node *Step) {
                       return Step->Owner == Owner;
                     });
  }
  Found.RestsOn = HasOtherFault ? Basis::Text : Basis::EarlierCall;
  Rules.judge(Candidate{.Where = Made,
                        .On = {Aspect::Lifetime},
                        .Found = std::move(Found),
                        .Root = Owner});
}

/// Shows the checks a handle that the text loses, as a run would.
static std::vector<Fault> checkLoss(CheckSet &Checks,
                                    const analysis::LostHandle &Lost) {
  using enum engine::ResourceFault::Kind;
  using Cause = analysis::LostHandle::Cause;
  if (Lost.By == Cause::Skip)
    return Checks.check(Lost);
  // At the end of MPI, the checks ask for the epochs of a window.
  if (Lost.By == Cause::Discard && Lost.Kind == mpi::HandleKind::Window)
    return {};
  const engine::Resource Made{.Kind = Lost.Kind,
                              .MadeBy = Lost.MadeBy,
                              .MadeAt = Lost.MadeAt,
                              .Name = Lost.Name.str(),
                              .MayBeNull = true};
  const engine::RunPlan Plan{.Root = Lost.MadeAt.back()->Owner};
  constexpr std::array Kinds{LostInCall, LostInLoop, Overwritten, Outlived};
  std::vector<Fault> Faults = Checks.check(
      engine::ResourceFault{.Is = Kinds[static_cast<unsigned>(Lost.By)],
                            .Of = Made,
                            .Was = {engine::Stage::Usable, &Made.site()},
                            .At = Lost.LostAt,
                            .Plan = Plan});
  for (Fault &Each : Faults)
    for (const ir::Node *Step : Lost.RepeatedBy)
      Each.note(Step->Where, Step == Lost.RepeatedBy.back()
                                 ? "this loop repeats it"
                                 : "reached from here");
  return Faults;
}

static void judgeHandles(CheckSet &Checks, Policy &Rules,
                         llvm::ArrayRef<Unsettled> Handles,
                         const std::deque<analysis::HandleFates> &Fates,
                         flow::Variation &Known) {
  for (const Unsettled &Each : Handles)
    for (Fault &Found : Checks.check(Each))
      if (Each.IsRequest && !Each.At)
        judgeFate(Rules, std::move(Found), {Each.Call});
      else
        Rules.judge(candidateInText(std::move(Found)));
  for (const analysis::HandleFates &Each : Fates)
    for (const analysis::LostHandle &Lost : findLostHandles(Known, Each))
      for (Fault &Found : checkLoss(Checks, Lost))
        // Each exit that lacks `MPI_Finalize` is a fault of its own.
        judgeFate(Rules, std::move(Found),
                  Lost.Kind == mpi::HandleKind::None
                      ? engine::Place{Lost.LostAt}
                      : Lost.MadeAt);
}

/// Replaces the names of MPI's C binding with those of the unit's language.
static Finding reword(Finding Found, const ir::Syntax &Syntax) {
  Found.Message = Syntax.reword(Found.Message, Found.Where);
  Found.Advice = Syntax.reword(Found.Advice, Found.Where);
  for (Note &Each : Found.Notes)
    Each.Message = Syntax.reword(Each.Message, Found.Where);
  if (auto *Drawn = std::get_if<Timeline>(&Found.Picture))
    for (Timeline::Step &Each : Drawn->Steps) {
      Each.Text = Syntax.reword(Each.Text, Found.Where);
      if (Each.Where)
        Each.Place = Syntax.line(Each.Where.Begin, Found.Where.Begin);
    }
  return Found;
}

static std::vector<ir::SymbolId>
findImplicated(llvm::ArrayRef<Candidate> Reported, const ir::Module &Unit) {
  llvm::SetVector<const ir::Function *> Owners;
  llvm::DenseSet<ir::Position> Places;
  for (const Candidate &Each : Reported) {
    Owners.insert(Each.Root);
    Places.insert(Each.Found.Where.Begin);
    for (const Note &Said : Each.Found.Notes)
      Places.insert(Said.Where.Begin);
    for (const ir::Node *Call : Each.Where)
      Owners.insert(Call ? Call->Owner : nullptr);
  }
  // A fault of the text need not name its function.
  if (!Places.empty())
    for (const ir::Node &Each : Unit.NodeArena)
      if (Each.Where && Places.contains(Each.Where.Begin))
        Owners.insert(Each.Owner);
  std::vector<ir::SymbolId> Symbols;
  for (const ir::Function *Each : Owners)
    if (Each)
      Symbols.push_back(Each->Linked.Id);
  return Symbols;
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

AnalysisResult analyze(link::Linker &Link, const AnalysisOptions &Options) {
  const ir::Module &Unit = Link.module();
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
  RunObserver Observer(Checks, Rules, Records, Decisions, Link.View);

  llvm::raw_string_ostream Trace(Result.Trace);
  const engine::ExploreOptions Exploring{Options.ProcessCounts, Options.Traced,
                                         &Trace};
  analysis::ModuleIndex Index(Link);
  engine::Exploration Runs(Index, Exploring, Observer, Result.Stats);
  for (const ir::Function *Root : Link.loaded().vec())
    if (const auto Cut =
            Root->IsImported ? std::nullopt : Runs.runWithinBudget(*Root))
      Result.Cutoffs.push_back(*Cut);
  runImportedOwners(Runs, Rules, Unit);
  std::deque<analysis::HandleFates> Fates;
  std::vector<Unsettled> Handles;
  for (const ir::Function *Owner : functionsAsWritten(Unit))
    llvm::append_range(Handles,
                       findUnsettled(Fates.emplace_back(Link, *Owner)));
  runCallingPrograms(Runs, Rules, Handles, Index);

  Result.Calls = Records.ForStatistics.conclude(Unit, Result.Stats);
  const std::vector<Fault> InUnit = Checks.check(Unit);
  flow::Values Graph(Index);
  flow::Variation Known(Graph);
  judgeHandles(Checks, Rules, Handles, Fates, Known);
  for (const analysis::HandleFates &Each : Fates)
    if (const auto Send =
            engine::findMutualSend(Known, Each.Owner, Options.ProcessCounts))
      for (Fault &Found : Checks.check(*Send))
        Rules.judge(Candidate{.Where = Send->Where,
                              .On = {Aspect::Partners},
                              .Found = std::move(Found),
                              .Root = &Each.Owner});
  for (const Fault &Found : InUnit)
    Rules.judge(candidateInText(Found));

  Runs.conclude();

  std::vector<Candidate> Reported = Rules.conclude();
  reviewFixes(Unit, Records.ForFixes, Reported, Rules.accepted());
  for (const Candidate &Each : Reported) {
    Decisions.reported(Each);
    Result.Findings.push_back(reword(Each.Found, Syntax));
    Result.Findings.back().IsAdvice = isAdvice(Each, Link);
  }
  Result.Implicated = findImplicated(Reported, Unit);
  Decisions.print(Trace);
  if (!Result.Trace.empty())
    traceDisabledChecks(Options.Enabled, Trace);
  llvm::stable_sort(Result.Findings, [&](const Finding &A, const Finding &B) {
    return Syntax.shownAt(A.Where.Begin) < Syntax.shownAt(B.Where.Begin);
  });
  return Result;
}

} // namespace mpitidy::checks
