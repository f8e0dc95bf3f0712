// The built-in operators.

#include "lib/frontend/clang/lowering/Body.h"

using namespace clang;

namespace mpitidy::frontend {

using ir::Node;
using ir::NodeKind;
using ir::Operator;

std::optional<Operator> operatorOf(BinaryOperatorKind Kind) {
  switch (Kind) {
  case BO_Add:
    return Operator::Add;
  case BO_Sub:
    return Operator::Subtract;
  case BO_Mul:
    return Operator::Multiply;
  case BO_Div:
    return Operator::Divide;
  case BO_Rem:
    return Operator::Remainder;
  case BO_Shl:
    return Operator::ShiftLeft;
  case BO_Shr:
    return Operator::ShiftRight;
  case BO_And:
    return Operator::BitAnd;
  case BO_Or:
    return Operator::BitOr;
  case BO_Xor:
    return Operator::BitXor;
  case BO_EQ:
    return Operator::Equal;
  case BO_NE:
    return Operator::NotEqual;
  case BO_LT:
    return Operator::Less;
  case BO_LE:
    return Operator::LessEqual;
  case BO_GT:
    return Operator::Greater;
  case BO_GE:
    return Operator::GreaterEqual;
  default:
    return std::nullopt;
  }
}

/// Whether the low bits of the result depend on the operands' low bits alone.
static bool ignoresWidth(Operator Op) {
  return llvm::is_contained({Operator::Add, Operator::Subtract,
                             Operator::Multiply, Operator::BitAnd,
                             Operator::BitOr, Operator::BitXor},
                            Op);
}

const Expr *modifiedBy(const Expr *E) {
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return Unary->isIncrementDecrementOp() ? Unary->getSubExpr() : nullptr;
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  return Binary && Binary->isAssignmentOp() ? Binary->getLHS() : nullptr;
}

Node *Body::unary(const UnaryOperator *E) {
  const Expr *Operand = E->getSubExpr();
  const ir::Type *Ty = TypeOf.lower(E->getType());
  if (E->isIncrementDecrementOp())
    return modify(E, address(Operand));
  switch (E->getOpcode()) {
  case UO_AddrOf:
    return address(Operand);
  case UO_Plus:
    return value(Operand);
  case UO_Minus:
    // C has no negative literals, but its users think so.
    if (Node *Literal = isa<IntegerLiteral>(Operand) ? folded(E) : nullptr)
      return Literal;
    return Make.negate(value(Operand));
  case UO_Not:
    return Make.binary(Operator::BitXor, value(Operand),
                       Make.adapt(Make.integer(-1, TypeOf.integer()), Ty));
  case UO_LNot:
    return Make.make(NodeKind::Not, Ty, {value(Operand)});
  default:
    return Make.unknown(Ty, {effect(Operand)});
  }
}

Node *Body::binary(const BinaryOperator *E) {
  const ir::Type *Ty = TypeOf.lower(E->getType());
  if (E->isAssignmentOp())
    return modify(E, address(E->getLHS()));
  if (E->isCommaOp())
    return Make.sequence({effect(E->getLHS()), value(E->getRHS())});
  if (E->isLogicalOp())
    return Make.make(E->getOpcode() == BO_LAnd ? NodeKind::And : NodeKind::Or,
                     Ty, {value(E->getLHS()), conditionally([&] {
                            return value(E->getRHS());
                          })});
  if (E->isAdditiveOp() && (E->getLHS()->getType()->isPointerType() ||
                            E->getRHS()->getType()->isPointerType()))
    return pointerArithmetic(E);
  const std::optional<Operator> Op = operatorOf(E->getOpcode());
  if (!Op)
    return opaque(E);
  Node *Left = value(E->getLHS());
  Node *Result = Make.binary(*Op, Left, value(E->getRHS()));
  Result->Ty = Ty;
  return Result;
}

Node *Body::pointerArithmetic(const BinaryOperator *E) {
  const Expr *Pointer = E->getLHS();
  const Expr *Other = E->getRHS();
  if (!Pointer->getType()->isPointerType())
    std::swap(Pointer, Other);
  const QualType Element = Pointer->getType()->getPointeeType();
  Node *Left = value(Pointer);
  Node *Right = value(Other);
  if (Other->getType()->isPointerType())
    return distance(Right, Left, Element);
  return E->getOpcode() == BO_Add ? advance(Left, Right, Element)
                                  : retreat(Left, Right, Element);
}

Node *Body::modify(const Expr *E, Node *Place) {
  const Expr *Changed = modifiedBy(E);
  const QualType T = Changed->getType();
  const ir::Type *Ty = TypeOf.lower(T);
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  const Expr *Right = Binary ? Binary->getRHS() : nullptr;
  if (Changed->refersToBitField()) {
    Steps Run{Make.convert(Place, TypeOf.boolean())};
    if (Right)
      Run.push_back(value(Right));
    return Make.unknown(Ty, Run);
  }
  if (Binary && Binary->getOpcode() == BO_Assign) {
    if (isScalar(T))
      return spelled(Make.store(Place, value(Right), Ty));
    return spelled(
        copyBytes(Place, address(Right->IgnoreParenLValueCasts()), T));
  }
  if (!isScalar(T))
    return Right ? Make.block({effect(Right), forget(Place, T)})
                 : forget(Place, T);
  if (const auto *Compound = dyn_cast<CompoundAssignOperator>(E))
    return spelled(combine(Compound, Place));

  const auto *Unary = cast<UnaryOperator>(E);
  const Operator Op =
      Unary->isIncrementOp() ? Operator::Add : Operator::Subtract;
  if (T->isBooleanType())
    return forget(Place, T);
  Node *Result =
      T->isPointerType()
          ? movePointer(Place, Op, Make.integer(1, TypeOf.difference()), T)
          : Make.update(Place, Op, Make.integer(1, Ty), Ty);
  Result->YieldsOld = Unary->isPostfix();
  return spelled(Result);
}

Node *Body::combine(const CompoundAssignOperator *E, Node *Place) {
  const QualType T = E->getLHS()->getType();
  const ir::Type *Ty = TypeOf.lower(T);
  const Operator Op =
      operatorOf(BinaryOperator::getOpForCompoundAssignment(E->getOpcode()))
          .value_or(Operator::Add);
  Node *Right = value(E->getRHS());
  if (T->isPointerType())
    return movePointer(Place, Op, Right, T);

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

Node *Body::movePointer(Node *Place, Operator Op, Node *Count, QualType T) {
  const QualType Element = elementOf(T);
  Node *Result = nullptr;
  if (Element->isVariablyModifiedType()) {
    Result = Make.update(
        Place, Op,
        Make.binary(Operator::Multiply, Make.adapt(Count, TypeOf.difference()),
                    Make.adapt(sizeOf(Element), TypeOf.difference())),
        TypeOf.lower(T));
    Result->setStride(1);
  } else {
    Result = Make.update(Place, Op, Count, TypeOf.lower(T));
    Result->setStride(std::max<std::int64_t>(TypeOf.sizeOf(Element), 1));
  }
  return Result;
}

} // namespace mpitidy::frontend
