// Lowers expressions that yield a scalar, or nothing.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_LOWERING_VALUES_H
#define MPITIDY_LIB_FRONTEND_CLANG_LOWERING_VALUES_H

#include "lib/frontend/clang/lowering/Body.h"

namespace mpitidy::frontend {

class ValueLowering : BodyPart {
public:
  using BodyPart::BodyPart;

  /// The scalar that `E` is, or that it names.
  ir::Node *value(const clang::Expr *E);
  /// Runs `E` and ignores its result.
  ir::Node *effect(const clang::Expr *E);
  /// What is passed for `E`: a scalar, or else an address.
  ir::Node *argument(const clang::Expr *E);
  /// The integer that the compiler computes for `E`, or null.
  ir::Node *folded(const clang::Expr *E);
  /// Lowers `?:`, with `Arm` for each of its two results.
  ir::Node *
  conditional(const clang::AbstractConditionalOperator *E, const ir::Type *Ty,
              llvm::function_ref<ir::Node *(const clang::Expr *)> Arm);
  /// What a node for `E` yields: an address if `E` names an object, a scalar,
  /// or nothing.
  const ir::Type *resultType(const clang::Expr *E);

  /// Evaluates `E` in `Before`, so that lowering it later only recalls the
  /// result.
  void pin(const clang::Expr *E, Steps &Before);
  /// Like `pin`, but reads the scalar that `E` names, which `value` then
  /// recalls.
  void pinValue(const clang::Expr *E, Steps &Before);
  /// Makes `E` stand for a result that has been computed already.
  void bind(const clang::Expr *E, Saved Result) { Pinned[E] = Result; }
  /// The result that `pin` or `bind` gave to `E`, if any.
  [[nodiscard]] Saved pinned(const clang::Expr *E) const {
    return Pinned.lookup(E);
  }

private:
  ir::Node *compute(const clang::Expr *E);
  ir::Node *read(const clang::Expr *E);
  ir::Node *mpiConstant(const clang::Expr *E);
  ir::Node *conversion(const clang::CastExpr *Cast);
  ir::Node *sizeOrAlignment(const clang::UnaryExprOrTypeTraitExpr *E);

  llvm::DenseMap<const clang::Expr *, Saved> Pinned;
  llvm::DenseMap<const clang::Expr *, Saved> PinnedValues;
};

/// Lowers the built-in operators.
class OperatorLowering : BodyPart {
public:
  using BodyPart::BodyPart;

  ir::Node *unary(const clang::UnaryOperator *E);
  ir::Node *binary(const clang::BinaryOperator *E);
  /// Lowers an assignment, increment or decrement of the object at `Place`.
  ir::Node *modify(const clang::Expr *E, ir::Node *Place);

private:
  ir::Node *pointerArithmetic(const clang::BinaryOperator *E);
  ir::Node *compoundAssignment(const clang::CompoundAssignOperator *E,
                               ir::Node *Place);
};

} // namespace mpitidy::frontend

#endif
