// Executes `Try`, and collects the states from which its handlers start.

#ifndef MPITIDY_LIB_ENGINE_INTERPRETER_EXCEPTIONS_H
#define MPITIDY_LIB_ENGINE_INTERPRETER_EXCEPTIONS_H

#include "lib/engine/interpreter/Execution.h"

namespace mpitidy::engine {

class Exceptions {
public:
  explicit Exceptions(Execution &Run) : Run(Run), Heap(Run.Heap) {}

  void runTry(const ir::Node &Try);
  /// The current node may throw to any of the enclosing handlers.
  void mayThrow();
  /// Calls `Action` as if no `Try` enclosed it.
  void withoutHandlers(llvm::function_ref<void()> Action);

private:
  Execution &Run;
  Memory &Heap;
  /// For each `Try` whose body is running: the join of the states that may have
  /// thrown.
  std::vector<State> Thrown;
};

} // namespace mpitidy::engine

#endif
