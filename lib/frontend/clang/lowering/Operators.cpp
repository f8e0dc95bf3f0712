// The built-in operators.

#include "lib/frontend/clang/ast/Expressions.h"
#include "lib/frontend/clang/lowering/Memory.h"
#include "lib/frontend/clang/lowering/Places.h"
#include "lib/frontend/clang/lowering/Recovery.h"
#include "lib/frontend/clang/lowering/Scopes.h"
#include "lib/frontend/clang/lowering/Values.h"
#include "lib/ir/Threads.h"

using namespace clang;

namespace mpitidy::frontend {

using ir::Node;
using ir::NodeKind;
using ir::Operator;

Node *OperatorLowering::unary(const UnaryOperator *E) {
  const Expr *Operand = E->getSubExpr();
  const ir::Type *Ty = TypeOf.lower(E->getType());
  if (E->isIncrementDecrementOp())
    return modify(E, Code.Places.address(Operand));
  switch (E->getOpcode()) {
  case UO_AddrOf:
    return Code.Places.address(Operand);
  case UO_Plus:
    return Code.Values.value(Operand);
  case UO_Minus:
    // C has no negative literals, but users take `-1` for one.
    if (Node *Literal =
            isa<IntegerLiteral>(Operand) ? Code.Values.folded(E) : nullptr)
      return Literal;
    return Make.negate(Code.Values.value(Operand));
  case UO_Not:
    return Make.binary(Operator::BitXor, Code.Values.value(Operand),
                       Make.adapt(Make.integer(-1, TypeOf.integer()), Ty));
  case UO_LNot:
    return Make.make(NodeKind::Not, Ty, {Code.Values.value(Operand)});
  default:
    return Make.unknown(Ty, {Code.Values.effect(Operand)});
  }
}

Node *OperatorLowering::binary(const BinaryOperator *E) {
  const ir::Type *Ty = TypeOf.lower(E->getType());
  if (E->isAssignmentOp())
    return modify(E, Code.Places.address(E->getLHS()));
  if (E->isCommaOp())
    return Make.sequence(
        {Code.Values.effect(E->getLHS()), Code.Values.value(E->getRHS())});
  if (E->isLogicalOp())
    return Make.make(
        E->getOpcode() == BO_LAnd ? NodeKind::And : NodeKind::Or, Ty,
        {Code.Values.value(E->getLHS()), Code.Temporaries.conditionally([&] {
           return Code.Values.value(E->getRHS());
         })});
  if (E->isAdditiveOp() && (E->getLHS()->getType()->isPointerType() ||
                            E->getRHS()->getType()->isPointerType()))
    return pointerArithmetic(E);
  const std::optional<Operator> Op = operatorOf(E->getOpcode());
  if (!Op)
    return Code.Recovery.opaque(E);
  Node *Left = Code.Values.value(E->getLHS());
  Node *Result = Make.binary(*Op, Left, Code.Values.value(E->getRHS()));
  Result->Ty = Ty;
  return Result;
}

Node *OperatorLowering::pointerArithmetic(const BinaryOperator *E) {
  const Expr *Pointer = E->getLHS();
  const Expr *Other = E->getRHS();
  if (!Pointer->getType()->isPointerType())
    std::swap(Pointer, Other);
  const QualType Element = Pointer->getType()->getPointeeType();
  Node *Left = Code.Values.value(Pointer);
  Node *Right = Code.Values.value(Other);
  if (Other->getType()->isPointerType())
    return Code.Memory.distance(Right, Left, Element);
  return E->getOpcode() == BO_Add ? Code.Memory.advance(Left, Right, Element)
                                  : Code.Memory.retreat(Left, Right, Element);
}

Node *OperatorLowering::modify(const Expr *E, Node *Place) {
  const Expr *Changed = modifiedBy(E);
  const QualType T = Changed->getType();
  const ir::Type *Ty = TypeOf.lower(T);
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  const Expr *Right = Binary ? Binary->getRHS() : nullptr;
  // Another thread may be waiting for the new value.
  if (T->isAtomicType())
    Place =
        Make.sequence({ir::threadOperation(Make, ir::ThreadOperation::Signal,
                                           TypeOf.nothing()),
                       Place});
  if (Changed->refersToBitField()) {
    Steps Run{Make.convert(Place, TypeOf.boolean())};
    if (Right)
      Run.push_back(Code.Values.value(Right));
    return Make.unknown(Ty, Run);
  }
  if (Binary && Binary->getOpcode() == BO_Assign) {
    if (isScalar(T))
      return spelled(Make.store(Place, Code.Values.value(Right), Ty));
    return spelled(Code.Memory.copyBytes(
        Place, Code.Places.address(Right->IgnoreParenLValueCasts()), T));
  }
  if (!isScalar(T))
    return Right ? Make.block({Code.Values.effect(Right),
                               Code.Memory.forget(Place, T)})
                 : Code.Memory.forget(Place, T);
  if (const auto *Compound = dyn_cast<CompoundAssignOperator>(E))
    return spelled(compoundAssignment(Compound, Place));

  const auto *Unary = cast<UnaryOperator>(E);
  const Operator Op =
      Unary->isIncrementOp() ? Operator::Add : Operator::Subtract;
  if (T->isBooleanType())
    return Code.Memory.forget(Place, T);
  Node *Result = T->isPointerType()
                     ? Code.Memory.movePointer(
                           Place, Op, Make.integer(1, TypeOf.difference()), T)
                     : Make.update(Place, Op, Make.integer(1, Ty), Ty);
  Result->YieldsOld = Unary->isPostfix();
  return spelled(Result);
}

/// Whether the low bits of the result depend on the operands' low bits alone.
static bool ignoresWidth(Operator Op) {
  return llvm::is_contained({Operator::Add, Operator::Subtract,
                             Operator::Multiply, Operator::BitAnd,
                             Operator::BitOr, Operator::BitXor},
                            Op);
}

Node *OperatorLowering::compoundAssignment(const CompoundAssignOperator *E,
                                           Node *Place) {
  const QualType T = E->getLHS()->getType();
  const ir::Type *Ty = TypeOf.lower(T);
  const Operator Op =
      operatorOf(BinaryOperator::getOpForCompoundAssignment(E->getOpcode()))
          .value_or(Operator::Add);
  Node *Right = Code.Values.value(E->getRHS());
  if (T->isPointerType())
    return Code.Memory.movePointer(Place, Op, Right, T);

  const QualType Computed = E->getComputationLHSType();
  if (isSameType(Computed, T))
    return Make.update(Place, Op, Right, Ty);
  if (Ty->is(ir::TypeKind::Integer) && Computed->isIntegerType() &&
      ignoresWidth(Op))
    return Make.update(Place, Op, Make.adapt(Right, Ty), Ty);
  Steps Before;
  const Saved Object = Make.save(Place, Before);
  Node *Old = Make.adapt(Make.load(Object(), Ty), TypeOf.lower(Computed));
  return Make.then(
      Before,
      Make.store(Object(), Make.adapt(Make.binary(Op, Old, Right), Ty), Ty));
}

} // namespace mpitidy::frontend
