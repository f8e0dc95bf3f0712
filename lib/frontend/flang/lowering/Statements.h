// Lowers statements, branches and loops.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_LOWERING_STATEMENTS_H
#define MPITIDY_LIB_FRONTEND_FLANG_LOWERING_STATEMENTS_H

#include "lib/frontend/flang/lowering/Body.h"

#include "llvm/ADT/SetVector.h"

namespace mpitidy::fortran {

/// Lowers OpenMP's regions, with the copies that they make unasked, and the
/// calls of its runtime library. It is defined in `../openmp`.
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

class StatementLowering : BodyPart {
public:
  using BodyPart::BodyPart;

  void lowerProcedure(const Procedure &Source);
  /// Emits a `do` loop around `Step`. `Control` is a variable, its first value,
  /// its last, and its step or null.
  void countedLoop(llvm::ArrayRef<const Expr *> Control,
                   llvm::function_ref<void()> Step);
  /// The innermost statement that is being lowered, or null.
  [[nodiscard]] const Stmt *current() const { return Current; }

private:
  void lower(const Block &All);
  void lower(const Stmt &Next);
  void lowerIf(const Stmt &Next);
  void lowerWhile(const Stmt &Next);
  void lowerScope(const Stmt &Next);
  Value epilogue();

  ThreadLowering Threads{Code};
  const Stmt *Current = nullptr;
  /// A block for each `return`, which gets the epilogue once that is known.
  std::vector<ir::Node *> Returns;
};

} // namespace mpitidy::fortran

#endif
