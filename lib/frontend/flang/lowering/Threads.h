// Lowers OpenMP's regions, with the copies that they make unasked, and the
// calls of its runtime library.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_LOWERING_THREADS_H
#define MPITIDY_LIB_FRONTEND_FLANG_LOWERING_THREADS_H

#include "lib/frontend/flang/lowering/Body.h"

#include "llvm/ADT/SetVector.h"

namespace mpitidy::fortran {

class ThreadLowering : BodyPart {
public:
  using BodyPart::BodyPart;

  /// Says which `threadprivate` variables the statements use.
  void noteThreadLocals(const Block &All);
  /// `Next` is a `Thread` or a `SharedLoop`. `LowerBody` emits its body.
  void lower(const Stmt &Next, llvm::function_ref<void()> LowerBody);
  /// Returns false, having emitted nothing, for a subroutine that does not
  /// concern threads.
  bool lowerCall(const Expr &Call);

private:
  using Variables = llvm::SmallSetVector<const Entity *, 8>;

  Value operation(ir::ThreadOperation Does, ir::Builder::Operands From = {}) {
    return ir::threadOperation(Make, Does, Types.Nothing, From);
  }
  Value addressOf(const Entity *Var);
  void makeImpliedCopies(const Stmt &Region);

  /// The variables that are private in the regions around the statement.
  Variables Copied;
  bool IsInTeam = false;
};

} // namespace mpitidy::fortran

#endif
