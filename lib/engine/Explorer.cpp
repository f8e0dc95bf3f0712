#include "lib/engine/Explorer.h"

#include "lib/engine/Interpreter.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace mpitidy::engine {

// Budgets, in steps.
constexpr std::uint64_t SymbolicBudget = 400000;
constexpr std::uint64_t RankBudget = 60000;
/// No world starts once a function has used this much, and no scenario once it
/// has used a third of it.
constexpr std::uint64_t FunctionBudget = 1200000;

constexpr std::array SmallCounts{2, 3, 4};
constexpr std::array LargerCounts{8, 9};
constexpr std::size_t MostImpliedCounts = 8;
constexpr std::size_t MostBranchesChosen = 4;
/// Of a larger world only the first, middle and last ranks run.
constexpr int LargestWholeWorld = 16;

namespace {

class Explorer {
public:
  Explorer(Survey &Unit, const ir::Function &Root, llvm::ArrayRef<int> Given,
           Observer &Watcher, Statistics &Stats)
      : Unit(Unit), Root(Root), Given(Given), Watcher(Watcher), Stats(Stats) {}

  void explore() {
    Outcome Base = runScenario({});
    llvm::ArrayRef<const ir::Node *> Branches =
        Base.InputBranches.getArrayRef().take_front(MostBranchesChosen);
    // Programs fall back on their defaults all at once, when given no input.
    std::vector<Scenario> Scenarios;
    for (int Flipped = -1; Flipped < std::ssize(Branches); ++Flipped) {
      for (bool Holds : {false, true}) {
        Scenario Choices;
        for (auto [Index, Branch] : llvm::enumerate(Branches))
          Choices.emplace_back(Branch, Holds != std::cmp_equal(Index, Flipped));
        if (!Choices.empty() && !llvm::is_contained(Scenarios, Choices))
          Scenarios.push_back(Choices);
      }
    }
    for (const Scenario &Choices : Scenarios) {
      if (Steps > FunctionBudget / 3)
        ++Stats["given up: choices of input"];
      else
        runScenario(Choices);
    }
  }

private:
  Outcome run(const Plan &Planned) {
    Outcome Ended = Interpreter(Unit, Planned, Watcher).run();
    Steps += Ended.Steps;
    Stats["steps"] += Ended.Steps;
    ++Stats["runs"];
    if (Ended.BudgetSpent)
      ++Stats["given up: runs out of steps"];
    return Ended;
  }

  /// Returns whether the program accepts that many processes.
  bool runWorld(const Scenario &Choices, int Processes, bool IsGiven) {
    World Whole{Processes, IsGiven};
    llvm::SmallVector<int, 16> Ranks{
        0, 1, 2, Processes / 2, Processes - 2, Processes - 1};
    if (Processes <= LargestWholeWorld)
      Ranks = llvm::to_vector(llvm::seq(Processes));
    Whole.IsSampled = std::ssize(Ranks) < Processes;
    Broadcasts Shared;
    for (int Rank : Ranks) {
      if (Steps > FunctionBudget) {
        ++Stats["given up: worlds"];
        Whole.IsPartial = true;
        break;
      }
      Outcome Ended =
          run({&Root, Processes, Rank, Choices, RankBudget, &Shared});
      Whole.Rejected |= Ended.Rejected;
      Whole.WentWrong |= Ended.WentWrong;
      Whole.MayHaveRejected |= Ended.MayHaveRejected;
      Whole.IsPartial |= Ended.BudgetSpent;
      if (Processes <= SmallCounts.back())
        Implied.merge(Ended.ImpliedCounts);
      if (Whole.Rejected)
        break;
    }
    Watcher.onWorld(Whole);
    return !Whole.Rejected && !Whole.WentWrong;
  }

  void guessWorlds(const Scenario &Choices) {
    bool AnyAccepted = false;
    for (int Processes : SmallCounts)
      AnyAccepted |= runWorld(Choices, Processes, false);
    std::erase_if(Implied,
                  [](int Count) { return Count <= SmallCounts.back(); });
    if (AnyAccepted && Implied.empty() && !Watcher.needsMoreWorlds())
      return;
    Implied.insert(LargerCounts.begin(), LargerCounts.end());
    // The largest has room for whatever the others would have had.
    while (Implied.size() > MostImpliedCounts)
      Implied.erase(std::prev(Implied.end(), 2));
    for (int Processes : Implied)
      runWorld(Choices, Processes, false);
  }

  Outcome runScenario(const Scenario &Choices) {
    Outcome Symbolic = run({&Root, 0, 0, Choices, SymbolicBudget});
    Watcher.onWorld({});
    Implied = Symbolic.ImpliedCounts;
    bool NeedsWorlds = Symbolic.HasWorld && Symbolic.DependsOnWorld;
    // The user's counts are those of `MPI_COMM_WORLD`, not of its parts.
    if (NeedsWorlds && (Given.empty() || Symbolic.WorldIsUnnamed))
      guessWorlds(Choices);
    else if (NeedsWorlds)
      for (int Processes : Given)
        runWorld(Choices, Processes, true);
    Watcher.onScenario(!Unit.hasCallers(Root));
    return Symbolic;
  }

  Survey &Unit;
  const ir::Function &Root;
  llvm::ArrayRef<int> Given;
  Observer &Watcher;
  Statistics &Stats;
  std::uint64_t Steps = 0;
  std::set<int> Implied;
};

} // namespace

void explore(const ir::Module &Unit, llvm::ArrayRef<int> ProcessCounts,
             Observer &Watcher, Statistics &Stats) {
  Survey Surveyed(Unit);
  for (const ir::Function &Root : Unit.Functions) {
    if (Root.Body && Root.ReachesMpi) {
      ++Stats["functions"];
      Explorer(Surveyed, Root, ProcessCounts, Watcher, Stats).explore();
    }
  }
}

} // namespace mpitidy::engine
