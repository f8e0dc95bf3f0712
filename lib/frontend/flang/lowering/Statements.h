// Lowers statements, branches and loops.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_LOWERING_STATEMENTS_H
#define MPITIDY_LIB_FRONTEND_FLANG_LOWERING_STATEMENTS_H

#include "lib/frontend/flang/lowering/Threads.h"

namespace mpitidy::fortran {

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
