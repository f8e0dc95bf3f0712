// Lowers calls of MPI, of the user's functions and of unknown ones.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_LOWERING_CALLS_H
#define MPITIDY_LIB_FRONTEND_CLANG_LOWERING_CALLS_H

#include "lib/frontend/clang/lowering/Body.h"

namespace mpitidy::frontend {

/// A call of a known function, operator or constructor.
struct Invocation {
  const clang::Expr *Site = nullptr;
  const clang::FunctionDecl *Callee = nullptr;
  /// The object of a method, or a pointer to it.
  const clang::Expr *Object = nullptr;
  /// The arguments, without the object.
  Arguments Given;
  /// Where an aggregate result, or a constructor's object, is to be made.
  Saved Result;

  [[nodiscard]] llvm::StringRef name() const { return identifierOf(Callee); }
  [[nodiscard]] clang::OverloadedOperatorKind op() const {
    return Callee->getOverloadedOperator();
  }
  /// Null if there is no object.
  [[nodiscard]] clang::QualType objectType() const;
  /// The object, then the arguments that are not left to their defaults.
  [[nodiscard]] llvm::SmallVector<const clang::Expr *> written() const;
};

class CallLowering : BodyPart {
public:
  using BodyPart::BodyPart;

  /// An aggregate result is made at `Result`.
  ir::Node *call(const clang::CallExpr *E, Saved Result);
  /// Lowers `Call` as MPI's, through a library model, or as an ordinary call.
  ir::Node *invoke(const Invocation &Call);
  /// The address of the object of a method.
  ir::Node *object(const Invocation &Call);
  /// Runs `Before` and `Run`, and gives `Call` an unknown result.
  ir::Node *unknownResult(const Invocation &Call, Steps &Before,
                          Operands Run = {});

private:
  ir::Node *callMpi(const Invocation &Call);
  ir::Node *callFunction(const Invocation &Call, bool KnowsCallee);
  ir::Node *callIndirectly(const clang::CallExpr *E, Saved Result);
  ir::Node *pass(ir::Node *Value, clang::QualType Parameter);
};

} // namespace mpitidy::frontend

#endif
