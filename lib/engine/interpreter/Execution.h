// The state that all parts of the interpreter work on.

#ifndef MPITIDY_LIB_ENGINE_INTERPRETER_EXECUTION_H
#define MPITIDY_LIB_ENGINE_INTERPRETER_EXECUTION_H

#include "lib/analysis/ModuleIndex.h"

#include "lib/engine/explain/Narrator.h"
#include "lib/engine/position/CurrentPath.h"
#include "lib/engine/position/StepBudget.h"
#include "lib/engine/runtime/Runtime.h"

namespace mpitidy::engine {

class ThreadTracker;

struct WindowLog;

/// The objects that a run shares with other runs.
struct RunContext {
  analysis::ModuleIndex &Unit;
  Symbols &Algebra;
  Observer &Watcher;
  /// Both are null unless all the ranks of a world run together.
  Network *Net = nullptr;
  WindowLog *Windows = nullptr;
};

/// One run of one rank. Each part of the interpreter executes some kinds of
/// node, and comes back to `evaluate` for their operands.
class Execution {
public:
  Execution(const RunPlan &Plan, const RunContext &Around);
  Execution(const Execution &) = delete;
  virtual ~Execution() = default;

  /// Executes the node on the current path, and returns what it yields.
  virtual Value evaluate(const ir::Node &Next) = 0;
  llvm::SmallVector<Value, 8> evaluateAll(llvm::ArrayRef<const ir::Node *> All);

  /// Runs code that is otherwise stepped over, to find its uses of in-flight
  /// buffers, and then undoes its effects.
  void probe(llvm::function_ref<void()> Run);
  /// Null unless the run is traced.
  [[nodiscard]] Narrator *narrator() {
    return Narration && !Budget.isProbing() ? &*Narration : nullptr;
  }

  const RunPlan &Plan;
  analysis::ModuleIndex &Unit;
  Observer &Watcher;
  Network *const Net;

  RunResult Ended;
  StepBudget Budget;
  Memory Heap;
  CallStack Stack;
  CurrentPath Here;
  Runtime Mpi;
  /// `Mpi.Races` owns it.
  ThreadTracker &Threads;
  std::uint64_t MpiCalls = 0;
  /// Counts what makes a loop worth unrolling: MPI calls, and stores of
  /// integers and pointers into arrays.
  std::uint64_t UsefulEffects = 0;
  /// The innermost loop that is being summarised does not communicate.
  bool SummarizesComputation = false;

private:
  std::optional<Narrator> Narration;
};

} // namespace mpitidy::engine

#endif
