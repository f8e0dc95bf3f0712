// Runs all the ranks of one world together.

#ifndef MPITIDY_LIB_ENGINE_EXPLORE_WORLDRUN_H
#define MPITIDY_LIB_ENGINE_EXPLORE_WORLDRUN_H

#include "lib/engine/interpreter/Interpreter.h"

namespace mpitidy::engine {

class WorldRun {
public:
  /// `Each` is the plan of every rank, but for the rank itself.
  WorldRun(analysis::ModuleIndex &Unit, const RunPlan &Each,
           ArrivalOrder &Order, Observer &Watcher);

  /// Returns how the ranks ended that began. Once they have used `Budget`
  /// steps in all, no other begins.
  std::vector<RunResult> run(std::uint64_t Budget);
  [[nodiscard]] Traffic &traffic() { return Net.Found; }

private:
  Symbols Algebra;
  Network Net;
  std::deque<RunPlan> Plans;
  std::deque<Interpreter> Ranks;
};

} // namespace mpitidy::engine

#endif
