// Splits the current state by a condition.

#ifndef MPITIDY_LIB_ENGINE_INTERPRETER_CONDITIONS_H
#define MPITIDY_LIB_ENGINE_INTERPRETER_CONDITIONS_H

#include "lib/engine/interpreter/Execution.h"

namespace mpitidy::engine {

/// The results of testing a condition, apart from the current state.
struct Split {
  /// The paths on which the condition is false.
  State Otherwise;
  /// Empty if the condition was decided.
  OpenBranches Open;
  /// The values of the parts of the condition that were not decided, in order.
  llvm::SmallVector<Integer, 1> Undecided;
  /// The traits of all the parts that were tested.
  std::uint8_t Traits = 0;
};

/// Leaves the paths on which the condition holds as the current state.
Split test(Execution &Run, const ir::Node &Condition);

/// The value of an `And` or an `Or` that no branch tests.
Value evaluateLogical(Execution &Run, const ir::Node &Condition);

} // namespace mpitidy::engine

#endif
