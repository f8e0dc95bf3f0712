// The targets of `return`, `break` and `continue` in one call of a function.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_FRAME_H
#define MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_FRAME_H

#include "lib/frontend/python/values/Environment.h"

namespace mpitidy::frontend::python {

struct JumpTarget {
  /// Zero for the end of the function.
  std::int64_t Label = 0;
  /// How many of the frame's cleanups a jump to it leaves pending.
  std::size_t Cleanups = 0;
  /// The paths that have jumped to it.
  std::vector<Edge> Edges;
};

struct Frame {
  /// Null in the module's own statements.
  const Value *Function = nullptr;
  JumpTarget *Return = nullptr;
  JumpTarget *Break = nullptr;
  JumpTarget *Continue = nullptr;
  /// Callbacks that lower the pending `finally` blocks and `__exit__` methods.
  std::vector<function_ref<void()>> Cleanups;

  JumpTarget newTarget(Emitter &Emit) const {
    return {Emit.newLabel(), Cleanups.size()};
  }
  /// Runs the cleanups on the way, and ends the current path with a jump.
  void jump(Environment &Env, JumpTarget &To);

  [[nodiscard]] std::size_t returnCount() const {
    return Return ? Return->Edges.size() : 0;
  }
  /// Drops the returns of code that is to be lowered again.
  void keepReturns(std::size_t Count) const {
    if (Return)
      Return->Edges.resize(Count);
  }
};

/// Puts the target here, and joins the paths that have jumped to it.
void placeTarget(Environment &Env, JumpTarget &At);

} // namespace mpitidy::frontend::python

#endif
