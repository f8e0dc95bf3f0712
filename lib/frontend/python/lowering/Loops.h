// Decides how exactly each loop and comprehension is lowered, and lowers it.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_LOOPS_H
#define MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_LOOPS_H

#include "lib/frontend/python/lowering/Frame.h"
#include "lib/frontend/python/lowering/Iteration.h"

namespace mpitidy::frontend::python {

/// A loop over a few known items is unrolled. Another is lowered to a fixed
/// point, or as one iteration if following it would only cost the engine time.
class LoopLowering {
public:
  explicit LoopLowering(Lowering &L) : L(L) {}

  void lowerLoop(const Tree &Statement);
  /// A generator is taken to be used up at once.
  Value lowerComprehension(const Tree &Expression);

  /// Counts a buffer of an MPI call. Known ones make a loop worth following.
  void noteBuffer(bool IsKnown) { ++(IsKnown ? KnownBuffers : UnknownBuffers); }

private:
  bool mayUnroll(const Tree &Whole, std::size_t Length);
  void iterate(const Tree &Whole, const Iteration &Over,
               function_ref<void(const Value &)> Body, JumpTarget &Break);
  void lowerAllIterations(const Tree &Loop, JumpTarget &Break);

  Lowering &L;
  /// How many copies of the current code the unrolled loops around it make.
  std::size_t UnrolledCopies = 1;
  unsigned KnownBuffers = 0;
  unsigned UnknownBuffers = 0;
  /// The loops that are not worth following from one iteration to the next.
  llvm::DenseSet<const Tree *> OpaqueLoops;
};

} // namespace mpitidy::frontend::python

#endif
