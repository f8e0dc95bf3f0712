#include "lib/engine/explore/Explorer.h"
#include "lib/engine/divergence/Uniformity.h"

#include "lib/engine/explore/ArrivalSearch.h"
#include "lib/ir/Search.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace mpitidy::engine {

/// The process counts that are always tried.
constexpr std::array SmallCounts{2, 3, 4};
/// These are added if the small counts leave something open.
constexpr std::array LargerCounts{8, 9};
/// The ranks are said to fail together only if they do at these counts too.
constexpr std::array ExtraCounts{5, 6, 7, 12, 16};
/// The steps of a function's runs with other orders of arrival. They are
/// counted apart, so that a wildcard costs the function none of its other runs.
constexpr std::uint64_t ArrivalSteps = 300000;
/// The steps of all the runs of a unit, and those in its flow graphs. Together
/// they take well under the default `--timeout`.
constexpr std::uint64_t UnitSteps = 30000000;
constexpr std::int64_t UnitFlowSteps = 500000000;

namespace {

/// Observes a run that is made only to see how its operations match.
class SilentObserver : public Observer {
public:
  CallValidity onCall(const MpiCall & /*Reached*/) override {
    return CallValidity::Valid;
  }
  bool onResourceFault(const ResourceFault & /*Misuse*/) override {
    return false;
  }
  void onRemotePointerUse(const RemotePointerUse & /*Made*/) override {}
  void onWorld(const World & /*Finished*/) override {}
  [[nodiscard]] bool needsMoreWorlds() const override { return false; }
  [[nodiscard]] bool hasSuspects() const override { return false; }
  [[nodiscard]] bool suspectsTraffic() const override { return false; }
  void onScenario(bool /*HasNoCallers*/) override {}
  void onDivergentCollective(const DivergentCollective & /*Found*/) override {}
};

/// Passes on only what concerns calls that the ordinary runs did not reach.
class UnreachedCallFilter : public SilentObserver {
public:
  UnreachedCallFilter(Observer &Watcher, const RunResult &Ordinary)
      : Watcher(Watcher), Ordinary(Ordinary) {}

  CallValidity onCall(const MpiCall &Reached) override {
    return isNew(Reached.Context.placeOf(Reached.Site))
               ? Watcher.onCall(Reached)
               : CallValidity::Valid;
  }
  bool onResourceFault(const ResourceFault &Misuse) override {
    return isNew(Misuse.Of.MadeAt) && Watcher.onResourceFault(Misuse);
  }

private:
  [[nodiscard]] bool isNew(const Place &Where) const {
    return !Where.empty() && !Ordinary.Reached.contains(Where.back());
  }

  Observer &Watcher;
  const RunResult &Ordinary;
};

class Explorer {
public:
  Explorer(analysis::ModuleIndex &Unit, const ir::Function &Root,
           llvm::ArrayRef<int> GivenCounts, Observer &Watcher,
           Statistics &Stats, TraceWriter *Writer)
      : Unit(Unit), Root(Root), GivenCounts(GivenCounts), Watcher(Watcher),
        Stats(Stats), Writer(Writer),
        OnlyCallsElsewhere(!Root.IsEntry &&
                           !Unit.Link.definitionOf(Root)->Own.IsChecked) {
    std::uint64_t Nodes = 0;
    ir::forEachNode(*Root.Body, [&](const ir::Node &Each) {
      ++Nodes;
      OnlyCallsThroughOthers &= !Each.is(ir::NodeKind::MpiCall) &&
                                !(Each.Callee && Each.Callee->IsSpecialization);
    });
    // A whole program's calls go through its code several times.
    if (isRunWhole(Root, Unit.Link))
      Nodes = std::max<std::uint64_t>(
          Nodes, std::uint64_t{4} * Unit.Link.effectsOf(&Root).Weight);
    if (Nodes > limits::LongFunctionNodes)
      ExtraSteps = std::min(Nodes, limits::NodesWithExtraSteps);
  }

  std::optional<Cutoff> explore() {
    runScenario({});
    runChoices();
    if (Seen.PassedHandlers && firstUnreached())
      runHandlers();
    if (Writer)
      if (const ir::Node *Call = firstUnreached())
        Writer->unreached(*Call);
    if (OnlyCallsElsewhere)
      return std::nullopt;
    if (const ir::Node *Call = RanOut ? firstUnreached() : nullptr)
      return Cutoff{&Root, Call};
    return LeftUnmatched ? std::optional(Cutoff{&Root}) : std::nullopt;
  }

private:
  void runChoices() {
    RunResult Base = Seen;
    llvm::ArrayRef<const ir::Node *> Branches =
        Base.InputBranches.getArrayRef().take_front(limits::BranchesChosen);
    // Programs fall back on their defaults all at once, when given no input.
    std::vector<Scenario> Scenarios;
    // Calls after an early exit are certain only where that is not taken.
    Scenario Staying(
        llvm::ArrayRef(Base.InputExits).take_front(limits::ExitsChosen));
    llvm::erase_if(Staying, [&](const auto &Exit) {
      return llvm::is_contained(Branches, Exit.first);
    });
    for (int Flipped = -1; Flipped < std::ssize(Branches); ++Flipped) {
      for (bool Holds : {false, true}) {
        Scenario Choices = Staying;
        for (auto [Index, Branch] : llvm::enumerate(Branches))
          Choices.emplace_back(Branch, Holds != std::cmp_equal(Index, Flipped));
        if (!Choices.empty() && !llvm::is_contained(Scenarios, Choices))
          Scenarios.push_back(Choices);
      }
    }
    for (std::size_t Taken = 0;
         Taken < std::min(Staying.size(), limits::ExitsTaken); ++Taken) {
      Scenario &Leaving = Scenarios.emplace_back(Staying);
      Leaving[Taken].second = !Leaving[Taken].second;
    }
    const std::uint64_t MostSteps =
        OnlyCallsElsewhere ? limits::StepsBeforeFewWorlds
                           : limits::StepsBeforeLastScenario +
                                 limits::RunsWithExtraSteps * ExtraSteps / 3;
    for (auto [Index, Choices] : llvm::enumerate(Scenarios)) {
      if (Steps > MostSteps) {
        Stats["given up: choices of input"] += Scenarios.size() - Index;
        remark("no further choice of input is run: the function has used too "
               "many steps");
        return;
      }
      runScenario(Choices);
    }
  }

  [[nodiscard]] const ir::Node *firstUnreached() const {
    const ir::Node *Found = nullptr;
    ir::anyNode(*Root.Body, [&](const ir::Node &Each) {
      bool LeadsToMpi = Each.is(ir::NodeKind::MpiCall) ||
                        (Each.is(ir::NodeKind::Call) && Each.Callee &&
                         Each.Callee->ReachesMpi);
      if (LeadsToMpi && !Seen.Reached.contains(&Each))
        Found = &Each;
      return Found != nullptr;
    });
    return Found;
  }

  /// Exceptions have a run of their own. They make much unknown, which would
  /// hide the faults of the ordinary paths.
  void runHandlers() {
    UnreachedCallFilter Filter(Watcher, Seen);
    RunResult Ended = runAlone({.Root = &Root,
                                .Budget = budget(limits::SymbolicRunSteps),
                                .EntersHandlers = true},
                               Filter);
    if (Writer)
      Writer->endSymbolicRun(Ended,
                             "symbolic run that enters exception handlers");
    count(Ended);
    RanOut |= Ended.BudgetSpent;
    Watcher.onWorld({});
    Watcher.onScenario(/*HasNoCallers=*/false);
  }

  /// The extra steps are doubled, since a run economises halfway through.
  [[nodiscard]] std::uint64_t budget(std::uint64_t Usual) const {
    return Usual + 2 * ExtraSteps;
  }

  void count(const RunResult &Ended) {
    Seen.PassedHandlers |= Ended.PassedHandlers;
    Seen.Reached.insert_range(Ended.Reached);
    // Input that one rank reads and sends on shows only in a world.
    Seen.InputBranches.insert_range(Ended.InputBranches);
    for (auto Exit : Ended.InputExits)
      if (!llvm::is_contained(llvm::make_first_range(Seen.InputExits),
                              Exit.first))
        Seen.InputExits.push_back(Exit);
    Steps += Ended.Steps;
    Stats["steps"] += Ended.Steps;
    ++Stats["runs"];
    if (Ended.BudgetSpent)
      ++Stats["given up: runs out of steps"];
  }

  RunResult runAlone(RunPlan Plan, Observer &Told) {
    Symbols Algebra;
    if (Writer)
      Writer->attach(Plan, Algebra);
    return Interpreter(Plan, {Unit, Algebra, Told}).run();
  }

  void remark(const llvm::Twine &What) {
    if (Writer)
      Writer->remark(What);
  }

  [[nodiscard]] std::uint64_t stepsLeft() const {
    std::uint64_t Whole =
        limits::FunctionSteps + limits::RunsWithExtraSteps * ExtraSteps;
    return Whole - std::min(Steps, Whole);
  }

  /// Runs the first, middle and last ranks, each on its own.
  std::vector<RunResult> runSample(RunPlan Each) {
    std::vector<RunResult> Ends;
    int Last = Each.Processes - 1;
    for (int Rank : {0, 1, 2, Each.Processes / 2, Last - 1, Last}) {
      Each.Rank = Rank;
      if (Ends.emplace_back(runAlone(Each, Watcher)).Rejected)
        break;
    }
    return Ends;
  }

  /// Returns whether the program accepts that many processes.
  bool runWorld(const Scenario &Choices, World Whole) {
    RunPlan Each{&Root, Whole.Processes, 0, Choices,
                 budget(limits::RankRunSteps)};
    Whole.Root = &Root;
    Whole.IsSampled = Whole.Processes > limits::ProcessesRunTogether;
    ArrivalOrder Order;
    std::optional<WorldRun> Together;
    std::vector<RunResult> Ends;
    if (stepsLeft() > 0 && Whole.IsSampled) {
      Ends = runSample(Each);
    } else if (stepsLeft() > 0) {
      Together.emplace(Unit, Each, Order, Watcher, Writer);
      if (MayNeedNodes && Whole.Processes > 2 && Whole.Processes % 2 == 0)
        Together->traffic().Nodes = 2;
      Ends = Together->run(stepsLeft());
    }
    for (RunResult &Ended : Ends) {
      count(Ended);
      Whole.Rejected |= Ended.Rejected;
      Whole.WentWrong |= Ended.WentWrong;
      Whole.MayHaveRejected |= Ended.MayHaveRejected;
      Whole.IsPartial |= Ended.BudgetSpent;
      if (Whole.Processes <= SmallCounts.back() && !Whole.IsForComparison)
        Implied.merge(Ended.ImpliedCounts);
    }
    if (!Whole.Rejected &&
        std::ssize(Ends) < (Whole.IsSampled ? 1 : Whole.Processes)) {
      ++Stats["given up: worlds"];
      Whole.IsPartial = true;
    }
    SilentObserver Nobody;
    std::optional<ArrivalSearch> Others;
    if (Together) {
      Traffic &First = Together->traffic();
      Whole.Exchanged = &First;
      const bool IsMeant = !Whole.Rejected && !First.CountIsInvalid;
      MayNeedNodes |= First.DependsOnNodes &&
                      (!IsMeant || First.Stuck || !First.Unreceived.empty());
      // A race shows in the smallest worlds that have two senders.
      if (IsMeant)
        Others.emplace(Unit, Each, First, Nobody, Stats, ArrivalStepsLeft)
            .search(Order, !Whole.IsForComparison &&
                               (Whole.Processes <= SmallCounts.back() ||
                                !HasSoughtRaces));
      HasSoughtRaces |= IsMeant && Whole.Processes > 2;
    }
    HasTraffic |=
        !Together ||
        llvm::any_of(Together->traffic().Operations, [](const Operation &Each) {
          return Each.State != Operation::Progress::Hidden;
        });
    if (!Whole.Rejected)
      ++(Whole.IsPartial ? PartialWorlds : WholeWorlds);
    if (Writer)
      Writer->endWorld(Whole);
    Watcher.onWorld(Whole);
    return !Whole.Rejected && !Whole.WentWrong;
  }

  void guessWorlds(const Scenario &Choices, const RunResult &Symbolic) {
    int Accepted = 0;
    auto IsSettled = [&] {
      // A larger world would run out of steps too, or have nothing to decide.
      const int Enough = ScenariosRun < 2 &&
                                 (WholeWorlds > 0 || PartialWorlds == 0) &&
                                 (HasTraffic || Symbolic.HasSizedCall)
                             ? 2
                             : 1;
      return Steps > limits::StepsBeforeFewWorlds && Accepted >= Enough &&
             !Watcher.hasSuspects();
    };
    for (int Processes : SmallCounts) {
      Accepted += runWorld(Choices, {Processes});
      if (IsSettled()) {
        ++Stats["given up: larger worlds of a costly function"];
        remark("no larger world is run: the function is costly, and nothing is "
               "suspect");
        return;
      }
    }
    std::erase_if(Implied,
                  [](int Count) { return Count <= SmallCounts.back(); });
    if (Accepted > 0 && Implied.empty() && !Watcher.needsMoreWorlds())
      return;
    Implied.insert(LargerCounts.begin(), LargerCounts.end());
    // The largest count is kept, since it has every rank that the others have.
    while (Implied.size() > limits::ImpliedCounts)
      Implied.erase(std::prev(Implied.end(), 2));
    for (int Processes : Implied)
      runWorld(Choices, {Processes});
    // A program that never asks for its rank may be meant to run alone.
    if (!Symbolic.AskedForRank && Watcher.suspectsTraffic())
      runWorld(Choices, {.Processes = 1, .IsForComparison = true});
    for (int Processes : ExtraCounts)
      if (!Implied.contains(Processes) && Watcher.suspectsTraffic())
        runWorld(Choices, {.Processes = Processes, .IsForComparison = true});
  }

  void runScenario(const Scenario &Choices) {
    if (Writer)
      Writer->beginScenario(Choices);
    RunResult Symbolic = runAlone(
        {.Root = &Root,
         .Choices = Choices,
         .Budget = OnlyCallsElsewhere ? limits::CallerRunSteps
                                      : budget(limits::SymbolicRunSteps)},
        Watcher);
    if (Writer)
      Writer->endSymbolicRun(Symbolic, "symbolic run");
    count(Symbolic);
    RanOut |= Symbolic.BudgetSpent;
    Watcher.onWorld({});
    Implied = Symbolic.ImpliedCounts;
    HasSoughtRaces = HasTraffic = false;
    bool NeedsWorlds = Symbolic.HasWorld && Symbolic.DependsOnWorld;
    if (!NeedsWorlds && Choices.empty())
      remark(Symbolic.HasWorld ? "no world is run: nothing but the partners of "
                                 "messages depends on the rank or the size"
                               : "no world is run: the function relies on no "
                                 "communicator's rank or size");
    if (NeedsWorlds && !Root.IsEntry && !Symbolic.Communicated &&
        !Symbolic.BudgetSpent && !Watcher.hasSuspects()) {
      remark("no world is run: the run has made no MPI call but queries");
      NeedsWorlds = false;
    }
    if (NeedsWorlds && (OnlyCallsElsewhere || OnlyCallsThroughOthers) &&
        Symbolic.Steps > (OnlyCallsElsewhere ? limits::CallerStepsWithWorlds
                                             : limits::CalleeSteps) &&
        !Watcher.hasSuspects()) {
      ++Stats["given up: worlds of a costly caller"];
      remark("no world is run: the function is costly, its MPI calls are in "
             "other functions, and nothing is suspect");
      NeedsWorlds = false;
    }
    // The user's counts are those of `MPI_COMM_WORLD`, not of its parts.
    if (NeedsWorlds && (GivenCounts.empty() || Symbolic.WorldIsUnnamed))
      guessWorlds(Choices, Symbolic);
    else if (NeedsWorlds)
      for (int Processes : GivenCounts)
        runWorld(Choices, {Processes, /*IsGiven=*/true});
    // A world that is cut short also excuses what the others suspect.
    if (Choices.empty())
      LeftUnmatched = PartialWorlds > 0 &&
                      (WholeWorlds == 0 ||
                       (Watcher.hasSuspects() && !Watcher.suspectsTraffic()));
    Watcher.onScenario(!Unit.hasCallers(Root));
    ++ScenariosRun;
  }

  analysis::ModuleIndex &Unit;
  const ir::Function &Root;
  llvm::ArrayRef<int> GivenCounts;
  Observer &Watcher;
  Statistics &Stats;
  /// Null unless the function is traced.
  TraceWriter *Writer;
  /// All its MPI calls are in other units, whose own runs check them.
  bool OnlyCallsElsewhere;
  /// Or they are all in functions that have runs of their own.
  bool OnlyCallsThroughOthers = !Root.IsEntry;
  std::uint64_t Steps = 0;
  std::uint64_t ArrivalStepsLeft = ArrivalSteps;
  /// A world of this scenario has been searched for races.
  bool HasSoughtRaces = false;
  /// A world of this scenario has had an operation to match.
  bool HasTraffic = false;
  /// The program has failed with all its ranks on one node.
  bool MayNeedNodes = false;
  unsigned ScenariosRun = 0;
  /// The steps that a long function gets in addition, one for each node.
  std::uint64_t ExtraSteps = 0;
  unsigned WholeWorlds = 0;
  unsigned PartialWorlds = 0;
  /// A symbolic run has spent its budget.
  bool RanOut = false;
  bool LeftUnmatched = false;
  std::set<int> Implied;
  /// The branches on input, the handlers and the calls that any run has met.
  RunResult Seen;
};

} // namespace

/// Why the function has no runs of its own; empty if it has.
static llvm::StringRef whyNotRun(const ir::Function &Candidate) {
  if (!Candidate.IsDefined)
    return "its body is not in the project";
  if (!Candidate.ReachesMpi)
    return "it reaches no MPI call";
  return Candidate.IsSpecialization ? "it is run only as a part of its callers"
                                    : "";
}

/// Makes sure that a traced function which exists gets a heading.
static void traceWithoutRuns(const ir::Module &Unit,
                             const ExploreOptions &Options) {
  for (const ir::Function &Each : Unit.Functions) {
    if (Options.Trace->tell() > 0 || !isNamed(Unit, Each, Options.Traced))
      continue;
    llvm::StringRef Why = whyNotRun(Each);
    TraceWriter(Unit, Each, *Options.Trace)
        .remark("no runs: " +
                (Why.empty() ? "it is checked with the file that defines it"
                             : Why));
  }
}

Exploration::Exploration(analysis::ModuleIndex &Unit,
                         const ExploreOptions &Options, Observer &Watcher,
                         Statistics &Stats)
    : Unit(Unit), Options(Options), Watcher(Watcher), Stats(Stats),
      Divergence(std::make_unique<Uniformity>(Unit, Options.ProcessCounts)) {}

Exploration::~Exploration() = default;

llvm::ArrayRef<DivergentCollective> Exploration::divergent() const {
  return Divergence->found();
}

std::optional<Cutoff> Exploration::run(const ir::Function &Root) {
  if (!whyNotRun(Root).empty() || !Done.insert(&Root).second ||
      !Unit.load(Root))
    return std::nullopt;

  std::optional<TraceWriter> Writer;
  if (!Options.Traced.empty() && !Root.IsImported &&
      isNamed(Unit.unit(), Root, Options.Traced))
    Writer.emplace(Unit.unit(), Root, *Options.Trace);
  if (!Unit.hasSayInMpi(Root)) {
    if (Writer)
      Writer->remark("no runs: its callees only query MPI or abort, and it "
                     "gives them no handle");
    return std::nullopt;
  }
  ++Stats["functions"];
  std::set<std::pair<ir::Position, llvm::StringRef>> Told;
  Divergence->check(Root, [&](const ir::Node &Call, llvm::StringRef Why,
                              const ir::Node *Other) {
    auto LineOf = [&](const ir::Node &Each) {
      return " at " +
             Unit.unit().Syntax->line(Each.Where.Begin, Root.Where.Begin);
    };
    if (Writer && Told.emplace(Call.Where.Begin, Why).second)
      Writer->remark(Call.Name + LineOf(Call) +
                     " is under a varying condition, but is not reported: " +
                     Why + (Other ? LineOf(*Other) : ""));
  });
  return Explorer(Unit, Root, Options.ProcessCounts, Watcher, Stats,
                  Writer ? &*Writer : nullptr)
      .explore();
}

std::optional<Cutoff> Exploration::runWithinBudget(const ir::Function &Root) {
  const auto Taken = Stats.find("steps");
  if ((Taken == Stats.end() || Taken->second <= UnitSteps) &&
      Divergence->stepsTaken() <= UnitFlowSteps)
    return run(Root);
  if (!whyNotRun(Root).empty())
    return std::nullopt;
  ++Stats["given up: functions of a costly unit"];
  return Cutoff{.In = &Root, .IsOfUnit = true};
}

void Exploration::conclude() {
  Stats["steps in flow graphs"] += Divergence->stepsTaken();
  if (!Options.Traced.empty())
    traceWithoutRuns(Unit.unit(), Options);
  for (const DivergentCollective &Each : divergent())
    Watcher.onDivergentCollective(Each);
}

} // namespace mpitidy::engine
