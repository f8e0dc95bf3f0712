#include "lib/frontend/clang/ast/Uses.h"

#include "lib/frontend/clang/ast/MpiNames.h"

using namespace clang;

namespace mpitidy::frontend {

/// The object whose address `Pointer` plainly is, or null.
static const Expr *addressed(const Expr *Pointer) {
  const Expr *Bare = Pointer->IgnoreParenImpCasts();
  if (Bare->getType()->isArrayType())
    return Bare;
  const auto *Unary = dyn_cast<UnaryOperator>(Bare);
  return Unary && Unary->getOpcode() == UO_AddrOf ? Unary->getSubExpr()
                                                  : nullptr;
}

static void walk(const Stmt *S, Use How, UseVisitor Visit);

static void walkMpiCall(const CallExpr *Call, UseVisitor Visit) {
  for (const Expr *Argument : Call->arguments()) {
    const QualType T = Argument->getType();
    const Expr *Object = addressed(Argument);
    if (Object && T->isPointerType() && T->getPointeeType().isConstQualified())
      walk(Object, Use::ReadByMpi, Visit);
    else
      walk(Argument, Use::Expose, Visit);
  }
}

/// The operand that names a variable in a known way, and that way.
static std::pair<const Expr *, Use> namingOperand(const Stmt *S, Use How) {
  if (const auto *Parens = dyn_cast<ParenExpr>(S))
    return {Parens->getSubExpr(), How};
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
      Cast && Cast->getCastKind() == CK_LValueToRValue)
    return {Cast->getSubExpr(), Use::Read};
  if (const auto *Unary = dyn_cast<UnaryOperator>(S);
      Unary && Unary->isIncrementDecrementOp())
    return {Unary->getSubExpr(), Use::Write};
  if (const auto *Binary = dyn_cast<BinaryOperator>(S);
      Binary && Binary->isAssignmentOp())
    return {Binary->getLHS(), Use::Write};
  if (const auto *Member = dyn_cast<MemberExpr>(S);
      Member && !Member->isArrow() && isa<FieldDecl>(Member->getMemberDecl()))
    return {Member->getBase(), How};
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(S))
    return {Element->getBase(), How};
  if (const auto *Decay = dyn_cast<ImplicitCastExpr>(S);
      Decay && Decay->getCastKind() == CK_ArrayToPointerDecay)
    return {Decay->getSubExpr(), How};
  if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(S);
      Size && !Size->isArgumentType())
    return {Size->getArgumentExpr(), Use::Read};
  return {nullptr, How};
}

static void walk(const Stmt *S, Use How, UseVisitor Visit) {
  const ValueDecl *Named = nullptr;
  if (const auto *Reference = dyn_cast<DeclRefExpr>(S))
    Named = Reference->getDecl();
  else if (const auto *Member = dyn_cast<MemberExpr>(S))
    Named = Member->getMemberDecl();
  if (const auto *Var = dyn_cast_or_null<VarDecl>(Named))
    Visit(Var->getCanonicalDecl(), How);

  if (const auto *Call = dyn_cast<CallExpr>(S);
      Call && Call->getDirectCallee() && procedureOf(Call->getDirectCallee())) {
    walkMpiCall(Call, Visit);
    return;
  }
  const auto [Operand, OperandUse] = namingOperand(S, How);
  forEachChild(S, [&](const Stmt *Child) {
    walk(Child, Child == Operand ? OperandUse : Use::Expose, Visit);
  });
}

void forEachChild(const Stmt *S, llvm::function_ref<void(const Stmt *)> Visit) {
  const Stmt *Hidden = nullptr;
  if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(S))
    Hidden = Argument->getExpr();
  else if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(S))
    Hidden = Member->getExpr();
  else if (const auto *List = dyn_cast<InitListExpr>(S))
    Hidden = List->getArrayFiller();
  else if (const auto *Region = dyn_cast<CapturedStmt>(S))
    Hidden = Region->getCapturedStmt();
  if (Hidden)
    Visit(Hidden);
  for (const Stmt *Child : S->children())
    if (Child)
      Visit(Child);
}

void forEachDescendant(const Stmt *S,
                       llvm::function_ref<void(const Stmt *)> Visit) {
  llvm::SmallVector<const Stmt *, 32> Pending{S};
  while (!Pending.empty()) {
    const Stmt *Next = Pending.pop_back_val();
    Visit(Next);
    forEachChild(Next, [&](const Stmt *Child) { Pending.push_back(Child); });
  }
}

void forEachUse(const Stmt *S, UseVisitor Visit) {
  walk(S, Use::Expose, Visit);
}

} // namespace mpitidy::frontend
