#include "lib/frontend/clang/ast/Expressions.h"

using namespace clang;

namespace mpitidy::frontend {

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

const Expr *modifiedBy(const Expr *E) {
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return Unary->isIncrementDecrementOp() ? Unary->getSubExpr() : nullptr;
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  return Binary && Binary->isAssignmentOp() ? Binary->getLHS() : nullptr;
}

const FieldDecl *ownFieldIn(const Stmt *S) {
  const auto *Member = dyn_cast<MemberExpr>(S);
  return Member && isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts())
             ? dyn_cast<FieldDecl>(Member->getMemberDecl())
             : nullptr;
}

const Expr *unwrapped(const Expr *E) {
  if (const auto *Full = dyn_cast<FullExpr>(E))
    return Full->getSubExpr();
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(E))
    return Bound->getSubExpr();
  if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(E))
    return Argument->getExpr();
  if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(E))
    return Member->getExpr();
  if (const auto *Parameter = dyn_cast<SubstNonTypeTemplateParmExpr>(E))
    return Parameter->getReplacement();
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(E))
    return Rewritten->getSemanticForm();
  if (const auto *Pack = dyn_cast<PackIndexingExpr>(E))
    return Pack->getSelectedExpr();
  if (const auto *List = dyn_cast<InitListExpr>(E);
      List && List->isSemanticForm() && List->isTransparent())
    return List->getInit(0);
  if (const auto *Parens = dyn_cast<ParenExpr>(E))
    return Parens->getSubExpr();
  // This sees through `_Generic` and `__extension__`.
  const Expr *Bare = E->IgnoreParens();
  return Bare == E ? nullptr : Bare;
}

const Expr *temporaryValue(const Expr *E) {
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E))
    return Temporary->getSubExpr();
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(E);
      Cast && Cast->getCastKind() == CK_NoOp)
    return temporaryValue(Cast->getSubExpr());
  const Expr *Inner = unwrapped(E);
  return Inner ? temporaryValue(Inner) : nullptr;
}

} // namespace mpitidy::frontend
