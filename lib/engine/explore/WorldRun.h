// Runs all the ranks of one world together.

#ifndef MPITIDY_LIB_ENGINE_EXPLORE_WORLDRUN_H
#define MPITIDY_LIB_ENGINE_EXPLORE_WORLDRUN_H

#include "lib/engine/explain/TraceWriter.h"
#include "lib/engine/interpreter/Interpreter.h"
#include "lib/engine/races/WindowLog.h"

namespace mpitidy::engine {

class WorldRun {
public:
  /// `Each` is the plan of every rank, except for its `Rank`. `Writer` is null
  /// unless the world is traced.
  WorldRun(analysis::ModuleIndex &Unit, const RunPlan &Each,
           ArrivalOrder &Order, Observer &Watcher,
           TraceWriter *Writer = nullptr);

  /// Returns the results of the ranks that ran. Once those that have ended have
  /// used `Budget` steps together, no further rank starts.
  std::vector<RunResult> run(std::uint64_t Budget);
  [[nodiscard]] Traffic &traffic() { return Net.Found; }

private:
  Symbols Algebra;
  Observer &Watcher;
  Network Net;
  WindowLog Windows;
  std::deque<RunPlan> Plans;
  std::deque<Interpreter> Ranks;
};

} // namespace mpitidy::engine

#endif
