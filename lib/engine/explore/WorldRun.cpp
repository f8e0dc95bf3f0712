#include "lib/engine/explore/WorldRun.h"
#include "lib/engine/matching/Fiber.h"
#include "lib/engine/races/WindowRaces.h"

namespace mpitidy::engine {

WorldRun::WorldRun(analysis::ModuleIndex &Unit, const RunPlan &Each,
                   ArrivalOrder &Order, Observer &Watcher, TraceWriter *Writer)
    : Watcher(Watcher), Net(Each.Processes, Each.Root->IsEntry, Order) {
  for (int Rank = 0; Rank < Each.Processes; ++Rank) {
    RunPlan &Own = Plans.emplace_back(Each);
    Own.Rank = Rank;
    if (Writer)
      Writer->attach(Own, Algebra);
    Ranks.emplace_back(Own, RunContext{Unit, Algebra, Watcher, &Net, &Windows});
  }
  // A thread that the run has not seen begin may complete what a rank waits
  // for.
  auto IsAround = [&](link::Trait Some) {
    return Unit.isAround(*Each.Root, Some);
  };
  if (Unit.isUnreliable(*Each.Root) || IsAround(link::Trait::HasTasks) ||
      (!Each.Root->IsEntry && IsAround(link::Trait::NamesThreadMultiple) &&
       IsAround(link::Trait::UsesThreads | link::Trait::CallsUnknown)))
    Net.distrustOrder();
}

std::vector<RunResult> WorldRun::run(std::uint64_t Budget) {
  std::vector<RunResult> Ends;
  std::uint64_t Steps = 0;
  std::deque<Fiber> Fibers;
  for (Interpreter &Rank : Ranks) {
    Fibers.emplace_back([&] {
      if (Net.IsCancelled || Steps > Budget) {
        Net.abandon("the function has spent its steps");
        return;
      }
      RunResult Ended = Rank.run();
      Steps += Ended.Steps;
      if (Net.IsCancelled)
        return;
      if (Ended.Rejected) {
        Net.IsCancelled = true;
        Net.abandon("the program rejects this count");
      }
      Ends.push_back(std::move(Ended));
    });
  }
  // The lowest rank that can run goes first, so that findings name it.
  while (!llvm::all_of(Fibers, std::mem_fn(&Fiber::hasEnded))) {
    int Next = 0;
    while (Next < std::ssize(Fibers) &&
           (Fibers[Next].hasEnded() || !Net.canRun(Next)))
      ++Next;
    if (Next < std::ssize(Fibers))
      Fibers[Next].resume();
    else
      Net.resolveStall();
  }
  Net.conclude();
  if (Net.IsCancelled)
    return Ends;
  for (WindowRace &Each : findRaces(Windows, Net.Found.Ordering, Net.Input)) {
    Each.Plan = &Plans[Each.Second.Rank];
    Each.Chosen = Net.Found.Chosen;
    Watcher.onRace(Each);
  }
  return Ends;
}

} // namespace mpitidy::engine
