// Code that is not understood, depends on a template argument, or is broken.

#include "lib/frontend/clang/ast/Uses.h"
#include "lib/frontend/clang/lowering/Body.h"

using namespace clang;

namespace mpitidy::frontend {

using ir::Node;
using ir::NodeKind;

static const FunctionDecl *functionNamedBy(const Expr *E) {
  if (const auto *Found = dyn_cast<UnresolvedLookupExpr>(E))
    return Found->getNumDecls() == 1
               ? dyn_cast<FunctionDecl>(*Found->decls_begin())
               : nullptr;
  const auto *Name = dyn_cast<DeclRefExpr>(E->IgnoreImpCasts());
  return Name ? dyn_cast<FunctionDecl>(Name->getDecl()) : nullptr;
}

static bool neverReturns(const Expr *E) {
  E = E->IgnoreImplicit()->IgnoreParens();
  if (!isa<CallExpr, RecoveryExpr>(E) || E->children().empty())
    return isa<CXXThrowExpr>(E);
  const FunctionDecl *Callee = functionNamedBy(cast<Expr>(*E->child_begin()));
  return Callee && Callee->isNoReturn();
}

// Clang also flags each use of a variable whose initialiser did not compile.
static bool isHalfBuilt(const Expr *E) {
  const QualType T = E->getType();
  if (T.isNull() || E->isTypeDependent() || T->containsErrors())
    return true;
  bool Found = false;
  // Such an operand leaves `new`, `delete` and the like half built.
  if (E->isInstantiationDependent() &&
      !isa<ExplicitCastExpr, MemberExpr, UnaryExprOrTypeTraitExpr,
           CXXThrowExpr>(E))
    for (const Stmt *Child : E->children())
      if (const auto *Part = dyn_cast_or_null<Expr>(Child))
        Found |= Part->getType().isNull() || Part->isTypeDependent();
  if (E->containsErrors())
    forEachDescendant(E, [&](const Stmt *S) { Found |= isa<RecoveryExpr>(S); });
  return Found;
}

bool Body::isBroken(const Expr *E) const {
  return isHalfBuilt(E) || Whole.Tainted.affects(E);
}

Node *Body::salvageMpiCall(const Expr *E) {
  if (!isa<CallExpr, RecoveryExpr>(E))
    return nullptr;
  llvm::SmallVector<const Expr *> Parts;
  forEachChild(E,
               [&](const Stmt *Child) { Parts.push_back(cast<Expr>(Child)); });
  const FunctionDecl *Callee =
      Parts.empty() ? nullptr : functionNamedBy(Parts[0]);
  const mpi::Procedure *Procedure = Callee ? procedureOf(Callee) : nullptr;
  const Arguments Given = Arguments(Parts).drop_front(Procedure ? 1 : 0);
  if (!Procedure || Given.size() != Procedure->Parameters.size() ||
      Given.size() != Callee->getNumParams() ||
      llvm::none_of(Given, [&](const Expr *Part) { return isBroken(Part); }) ||
      llvm::any_of(Given, [&](const Expr *Part) {
        return !isBroken(Part) && Part->hasPlaceholderType();
      }))
    return nullptr;

  Steps Passed;
  for (const auto [Part, Parameter] : llvm::zip(Given, Callee->parameters())) {
    const auto Here = at(Part);
    const ir::Type *Ty = TypeOf.lower(Parameter->getType());
    if (!isBroken(Part)) {
      Passed.push_back(Make.adapt(value(Part), Ty));
      continue;
    }
    Steps Reached{opaque(Part)};
    if (Part->containsErrors())
      collectHandles(*Ty, Reached);
    Passed.push_back(Make.unknown(
        Ty, {Reached.size() > 1 ? Make.opaque(TypeOf.nothing(), Reached)
                                : Reached.front()}));
  }
  Node *Call = Make.make(NodeKind::MpiCall,
                         TypeOf.lower(Callee->getReturnType()), Passed);
  Call->Name = identifierOf(Callee);
  Call->NameWhere = rangeOf(Parts[0]->getExprLoc());
  return spelled(Call);
}

Node *Body::opaque(const Stmt *S, Saved Result) {
  const auto *E = dyn_cast<Expr>(S);
  if (Node *Call = E && !Result ? salvageMpiCall(E) : nullptr)
    return Call;
  Steps Reached;
  if (Result)
    Reached.push_back(Result());
  // The other parts of a suspension repeat its operand.
  if (const auto *Suspension = dyn_cast<CoroutineSuspendExpr>(S))
    collectReached(Suspension->getOperand(), Reached);
  else if (E)
    collectOperands(E, Reached);
  else
    collectReached(S, Reached);
  // What did not compile may have lost its operands, and an inherited
  // constructor has none.
  if (E && Whole.hasErrors() && isHalfBuilt(E)) {
    collectNamed(Whole.Errors.wordsIn(E->getSourceRange()), Reached);
  } else if (isa<CXXInheritedCtorInitExpr>(S) && Source) {
    for (const ParmVarDecl *Parameter : Source->parameters())
      Reached.push_back(named(Parameter));
  }
  const ir::Type *Ty = E ? resultType(E) : TypeOf.nothing();
  if (E && isBroken(E))
    Ty = !E->getType().isNull() && isScalar(E->getType())
             ? TypeOf.lower(E->getType())
             : TypeOf.integer();
  if (E && Whole.hasErrors() && neverReturns(E))
    return Make.unknown(
        Ty, {Make.opaque(Ty, Reached), Make.builtin(ir::Builtin::Abort, {})});
  return Make.opaque(Ty, Reached);
}

Node *Body::handOver(const Expr *E, Saved Place) {
  Steps Reached;
  if (Place)
    Reached.push_back(Place());
  collectReached(E, Reached);
  return Make.opaque(TypeOf.nothing(), Reached);
}

/// The operands of an expression that has no meaning of its own.
void Body::collectOperands(const Expr *E, Steps &Reached) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    if (const auto *Var = dyn_cast<VarDecl>(Name->getDecl());
        Var && isVisible(Var) && Whole.Tainted.affects(E))
      Reached.push_back(named(Var));
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  const bool Skips =
      isa<AbstractConditionalOperator, CXXFoldExpr, PackExpansionExpr>(E) ||
      (Binary && Binary->isLogicalOp());
  if (!Skips) {
    forEachChild(E, [&](const Stmt *Child) { collectReached(Child, Reached); });
    return;
  }
  forEachChild(E, [&](const Stmt *Child) {
    Node *Part = conditionally([&] { return handOver(cast<Expr>(Child)); });
    Reached.push_back(Make.when(Make.unknown(TypeOf.boolean()), Part));
  });
}

void Body::collectReached(const Stmt *S, Steps &Reached) {
  const auto *E = dyn_cast<Expr>(S);
  if (!E) {
    forEachUse(S, [&](const VarDecl *Var, Use /*How*/) {
      if (isVisible(Var))
        Reached.push_back(named(Var));
    });
    if (This)
      Reached.push_back(This());
  } else if (isBroken(E) || E->hasPlaceholderType() ||
             (isa<InitListExpr>(E) && E->getType()->isVoidType())) {
    const auto Here = at(E);
    if (Node *Call = salvageMpiCall(E))
      Reached.push_back(Call);
    else
      collectOperands(E, Reached);
  } else if (!E->IgnoreImpCasts()->getType()->isFunctionType()) {
    Reached.push_back(argument(E));
  }
}

} // namespace mpitidy::frontend
