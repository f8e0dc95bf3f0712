#include "lib/engine/explore/Explorer.h"

#include "lib/engine/divergence/DivergentCollectives.h"
#include "lib/engine/explore/WorldRun.h"
#include "lib/ir/Search.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace mpitidy::engine {

// Budgets, in steps.
constexpr std::uint64_t SymbolicBudget = 400000;
constexpr std::uint64_t RankBudget = 60000;
/// No world starts once a function has used this much, and no scenario once it
/// has used a third of it.
constexpr std::uint64_t FunctionBudget = 1200000;
/// A function with this many nodes gets more, so that sheer length does not
/// keep its runs from its end.
constexpr std::uint64_t LongFunction = RankBudget / 4;
constexpr std::uint64_t MostNodesAllowedFor = 150000;
/// The ranks of all the small, larger and extra worlds, and a few to spare.
constexpr std::uint64_t RunsAllowedFor = 80;

/// Past this, a scenario gets no further world once one has shown nothing, or
/// two if it is among the first two scenarios.
constexpr std::uint64_t FewWorldsFrom = 40000;

constexpr std::array SmallCounts{2, 3, 4};
constexpr std::array LargerCounts{8, 9};
/// The ranks are said to fail together only if they do at these counts too.
constexpr std::array ExtraCounts{5, 6, 7, 12, 16};
constexpr unsigned MostArrivalOrders = 32;
constexpr std::size_t MostExitsChosen = 8;
constexpr std::size_t MostExitsTaken = 3;
constexpr std::size_t MostImpliedCounts = 8;
constexpr std::size_t MostBranchesChosen = 4;
/// Of a larger world only the first, middle and last ranks run.
constexpr int LargestWholeWorld = 16;

namespace {

/// For a run that is made for its traffic alone.
class Bystander : public Observer {
public:
  Soundness onCall(const MpiCall & /*Reached*/) override {
    return Soundness::Sound;
  }
  bool onResourceFault(const ResourceFault & /*Misuse*/) override {
    return false;
  }
  void onRemotePointerUse(const RemotePointerUse & /*Made*/) override {}
  void onWorld(const World & /*Finished*/) override {}
  [[nodiscard]] bool needsMoreWorlds() const override { return false; }
  [[nodiscard]] bool hasSuspects() const override { return false; }
  [[nodiscard]] bool suspectsTraffic() const override { return false; }
  void onScenario(bool /*IsWholeStory*/) override {}
  void onDivergentCollective(const DivergentCollective & /*Found*/) override {}
};

/// Passes on only what concerns calls that the ordinary runs did not reach.
class Newcomers : public Bystander {
public:
  Newcomers(Observer &Watcher, const RunResult &Ordinary)
      : Watcher(Watcher), Ordinary(Ordinary) {}

  Soundness onCall(const MpiCall &Reached) override {
    return isNew(Reached.Context.placeOf(Reached.Site))
               ? Watcher.onCall(Reached)
               : Soundness::Sound;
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
           llvm::ArrayRef<int> Given, Observer &Watcher,
           DivergentCollectives &Tests, Statistics &Stats)
      : Unit(Unit), Root(Root), Given(Given), Watcher(Watcher), Tests(Tests),
        Stats(Stats) {
    std::uint64_t Nodes = 0;
    ir::forEachNode(*Root.Body, [&](const ir::Node & /*Each*/) { ++Nodes; });
    if (Nodes > LongFunction)
      Allowance = std::min(Nodes, MostNodesAllowedFor);
  }

  std::optional<Cutoff> explore() {
    runScenario({});
    runChoices();
    if (Seen.PassedHandlers && firstUnreached())
      runHandlers();
    if (const ir::Node *Call = RanOut ? firstUnreached() : nullptr)
      return Cutoff{&Root, Call};
    return LeftUnmatched ? std::optional(Cutoff{&Root}) : std::nullopt;
  }

private:
  void runChoices() {
    RunResult Base = Seen;
    llvm::ArrayRef<const ir::Node *> Branches =
        Base.InputBranches.getArrayRef().take_front(MostBranchesChosen);
    // Programs fall back on their defaults all at once, when given no input.
    std::vector<Scenario> Scenarios;
    // Behind an early exit, no call is known to be made.
    Scenario Staying(
        llvm::ArrayRef(Base.InputExits).take_front(MostExitsChosen));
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
         Taken < std::min(Staying.size(), MostExitsTaken); ++Taken) {
      Scenario &Leaving = Scenarios.emplace_back(Staying);
      Leaving[Taken].second = !Leaving[Taken].second;
    }
    for (const Scenario &Choices : Scenarios) {
      if (Steps > FunctionBudget / 3)
        ++Stats["given up: choices of input"];
      else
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
    Newcomers Filter(Watcher, Seen);
    Symbols Algebra;
    RunPlan Plan{.Root = &Root,
                 .Budget = budget(SymbolicBudget),
                 .EntersHandlers = true};
    RunResult Ended = Interpreter(Unit, Plan, Algebra, Filter).run();
    count(Ended);
    RanOut |= Ended.BudgetSpent;
    Watcher.onWorld({});
    Watcher.onScenario(/*IsWholeStory=*/false);
  }

  /// A run grows thrifty halfway through its budget.
  [[nodiscard]] std::uint64_t budget(std::uint64_t Usual) const {
    return Usual + 2 * Allowance;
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

  RunResult runAlone(const RunPlan &Plan) {
    Symbols Algebra;
    return Interpreter(Unit, Plan, Algebra, Watcher).run();
  }

  [[nodiscard]] std::uint64_t stepsLeft() const {
    std::uint64_t Whole = FunctionBudget + RunsAllowedFor * Allowance;
    return Whole - std::min(Steps, Whole);
  }

  /// Runs the first, middle and last ranks, each on its own.
  std::vector<RunResult> runSample(RunPlan Each) {
    std::vector<RunResult> Ends;
    int Last = Each.Processes - 1;
    for (int Rank : {0, 1, 2, Each.Processes / 2, Last - 1, Last}) {
      Each.Rank = Rank;
      if (Ends.emplace_back(runAlone(Each)).Rejected)
        break;
    }
    return Ends;
  }

  /// A hang counts only if the ranks come to one whatever each wildcard takes.
  void tryOtherOrders(const RunPlan &Each, ArrivalOrder &Order,
                      Traffic &First) {
    for (unsigned Tried = 1; !First.DeadlockIsUncertain && Order.advance();
         ++Tried) {
      if (Tried == MostArrivalOrders || stepsLeft() == 0) {
        ++Stats["given up: orders of arrival"];
        First.DeadlockIsUncertain = true;
        return;
      }
      Bystander Nobody;
      WorldRun Again(Unit, Each, Order, Nobody);
      for (const RunResult &Ended : Again.run(stepsLeft()))
        count(Ended);
      const Traffic &Other = Again.traffic();
      if (!Other.Stuck || Other.DeadlockIsUncertain || Other.IsVoid) {
        First.Stuck.reset();
        return;
      }
      First.Stuck->NeedsNoBuffering |= Other.Stuck->NeedsNoBuffering;
    }
  }

  /// Returns whether the program accepts that many processes.
  bool runWorld(const Scenario &Choices, World Whole) {
    RunPlan Each{&Root, Whole.Processes, 0, Choices, budget(RankBudget)};
    Whole.IsSampled = Whole.Processes > LargestWholeWorld;
    ArrivalOrder Order;
    std::optional<WorldRun> Together;
    std::vector<RunResult> Ends;
    if (stepsLeft() > 0)
      Ends =
          Whole.IsSampled
              ? runSample(Each)
              : Together.emplace(Unit, Each, Order, Watcher).run(stepsLeft());
    for (RunResult &Ended : Ends) {
      count(Ended);
      Whole.Rejected |= Ended.Rejected;
      Whole.WentWrong |= Ended.WentWrong;
      Whole.MayHaveRejected |= Ended.MayHaveRejected;
      Whole.IsPartial |= Ended.BudgetSpent;
      if (Whole.Processes <= SmallCounts.back() && !Whole.IsExtra)
        Implied.merge(Ended.ImpliedCounts);
    }
    if (!Whole.Rejected &&
        std::ssize(Ends) < (Whole.IsSampled ? 1 : Whole.Processes)) {
      ++Stats["given up: worlds"];
      Whole.IsPartial = true;
    }
    if (Together) {
      Whole.Exchanged = &Together->traffic();
      if (Whole.Exchanged->Stuck && !Whole.Rejected && !Whole.Exchanged->IsVoid)
        tryOtherOrders(Each, Order, Together->traffic());
    }
    if (!Whole.Rejected)
      ++(Whole.IsPartial ? PartialWorlds : WholeWorlds);
    Watcher.onWorld(Whole);
    return !Whole.Rejected && !Whole.WentWrong;
  }

  void guessWorlds(const Scenario &Choices, bool AskedForRank) {
    int Accepted = 0;
    auto IsSettled = [&] {
      return Steps > FewWorldsFrom && Accepted >= (ScenariosRun < 2 ? 2 : 1) &&
             !Watcher.hasSuspects();
    };
    for (int Processes : SmallCounts) {
      Accepted += runWorld(Choices, {Processes});
      if (IsSettled()) {
        ++Stats["given up: larger worlds of a costly function"];
        return;
      }
    }
    std::erase_if(Implied,
                  [](int Count) { return Count <= SmallCounts.back(); });
    if (Accepted > 0 && Implied.empty() && !Watcher.needsMoreWorlds())
      return;
    Implied.insert(LargerCounts.begin(), LargerCounts.end());
    // The largest has room for whatever the others would have had.
    while (Implied.size() > MostImpliedCounts)
      Implied.erase(std::prev(Implied.end(), 2));
    for (int Processes : Implied)
      runWorld(Choices, {Processes});
    // A program that never asks for its rank may be meant to run alone.
    if (!AskedForRank && Watcher.suspectsTraffic())
      runWorld(Choices, {.Processes = 1, .IsExtra = true});
    for (int Processes : ExtraCounts)
      if (!Implied.contains(Processes) && Watcher.suspectsTraffic())
        runWorld(Choices, {.Processes = Processes, .IsExtra = true});
  }

  void runScenario(const Scenario &Choices) {
    RunResult Symbolic =
        runAlone({.Root = &Root,
                  .Choices = Choices,
                  .Budget = budget(SymbolicBudget),
                  .Tests = Choices.empty() ? &Tests : nullptr});
    count(Symbolic);
    RanOut |= Symbolic.BudgetSpent;
    Watcher.onWorld({});
    Implied = Symbolic.ImpliedCounts;
    bool NeedsWorlds = Symbolic.HasWorld && Symbolic.DependsOnWorld;
    // The user's counts are those of `MPI_COMM_WORLD`, not of its parts.
    if (NeedsWorlds && (Given.empty() || Symbolic.WorldIsUnnamed))
      guessWorlds(Choices, Symbolic.AskedForRank);
    else if (NeedsWorlds)
      for (int Processes : Given)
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
  llvm::ArrayRef<int> Given;
  Observer &Watcher;
  DivergentCollectives &Tests;
  Statistics &Stats;
  std::uint64_t Steps = 0;
  unsigned ScenariosRun = 0;
  /// The steps that the length of the function adds to each run.
  std::uint64_t Allowance = 0;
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

std::vector<Cutoff>
explore(const ir::Module &Unit, const ExploreOptions &Options,
        Observer &Watcher, Statistics &Stats,
        llvm::function_ref<bool(const ir::Function &)> IsRoot) {
  std::vector<Cutoff> Cutoffs;
  analysis::ModuleIndex Index(Unit);
  DivergentCollectives Tests(Index);
  for (const ir::Function &Root : Unit.Functions) {
    if (Root.Body && Root.ReachesMpi && !Root.IsSpecialization &&
        IsRoot(Root)) {
      ++Stats["functions"];
      if (std::optional<Cutoff> Cut =
              Explorer(Index, Root, Options.ProcessCounts, Watcher, Tests,
                       Stats)
                  .explore())
        Cutoffs.push_back(*Cut);
    }
  }
  if (!Unit.HasErrors && Options.ProcessCounts != llvm::ArrayRef{1})
    for (const DivergentCollective &Each : Tests.conclude())
      Watcher.onDivergentCollective(Each);
  return Cutoffs;
}

} // namespace mpitidy::engine
