#include "lib/frontend/clang/lowering/Recovery.h"

#include "lib/frontend/clang/ast/Uses.h"
#include "lib/frontend/clang/lowering/Scopes.h"
#include "lib/frontend/clang/lowering/Values.h"
#include "lib/frontend/clang/lowering/Variables.h"

using namespace clang;

namespace mpitidy::frontend {

using ir::Node;
using ir::NodeKind;

// `containsErrors` alone is too coarse, since Clang also sets it for each use
// of a variable whose initialiser did not compile.
static bool isIncomplete(const Expr *E) {
  const QualType T = E->getType();
  if (T.isNull() || E->isTypeDependent() || T->containsErrors())
    return true;
  bool Found = false;
  // Clang does not finish checking `new`, `delete` and the like if an operand
  // has no type yet.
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

bool OpaqueLowering::isBroken(const Expr *E) const {
  return isIncomplete(E) || TheUnit.Tainted.affects(E);
}

static const FunctionDecl *functionNamedBy(const Expr *E) {
  if (const auto *Found = dyn_cast<UnresolvedLookupExpr>(E))
    return Found->getNumDecls() == 1
               ? dyn_cast<FunctionDecl>(*Found->decls_begin())
               : nullptr;
  const auto *Name = dyn_cast<DeclRefExpr>(E->IgnoreImpCasts());
  return Name ? dyn_cast<FunctionDecl>(Name->getDecl()) : nullptr;
}

Node *OpaqueLowering::salvageMpiCall(const Expr *E) {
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
    const auto Here = Code.at(Part);
    const ir::Type *Ty = TypeOf.lower(Parameter->getType());
    if (!isBroken(Part)) {
      Passed.push_back(Make.adapt(Code.Values.value(Part), Ty));
      continue;
    }
    Steps Reached{opaque(Part)};
    if (Part->containsErrors())
      Code.Gaps.collectHandles(*Ty, Reached);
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

static bool neverReturns(const Expr *E) {
  E = E->IgnoreImplicit()->IgnoreParens();
  if (!isa<CallExpr, RecoveryExpr>(E) || E->children().empty())
    return isa<CXXThrowExpr>(E);
  const FunctionDecl *Callee = functionNamedBy(cast<Expr>(*E->child_begin()));
  return Callee && Callee->isNoReturn();
}

Node *OpaqueLowering::opaque(const Stmt *S, Saved Result) {
  const auto *E = dyn_cast<Expr>(S);
  if (Node *Call = E && !Result ? salvageMpiCall(E) : nullptr)
    return Call;
  Steps Reached;
  if (Result)
    Reached.push_back(Result());
  // The other children of a `co_await` or a `co_yield` repeat its operand.
  if (const auto *Suspension = dyn_cast<CoroutineSuspendExpr>(S))
    collectReached(Suspension->getOperand(), Reached);
  else if (E)
    collectOperands(E, Reached);
  else
    collectReached(S, Reached);
  // What did not compile may have lost its operands, and an inherited
  // constructor has none.
  if (E && TheUnit.hasErrors() && isIncomplete(E)) {
    Code.Gaps.collectNamed(TheUnit.Errors.wordsIn(E->getSourceRange()),
                           Reached);
  } else if (isa<CXXInheritedCtorInitExpr>(S) && Code.Source) {
    for (const ParmVarDecl *Parameter : Code.Source->parameters())
      Reached.push_back(Code.Variables.named(Parameter));
  }
  const ir::Type *Ty = E ? Code.Values.resultType(E) : TypeOf.nothing();
  if (E && isBroken(E))
    Ty = !E->getType().isNull() && isScalar(E->getType())
             ? TypeOf.lower(E->getType())
             : TypeOf.integer();
  if (E && TheUnit.hasErrors() && neverReturns(E))
    return Make.unknown(
        Ty, {Make.opaque(Ty, Reached), Make.builtin(ir::Builtin::Abort, {})});
  return Make.opaque(Ty, Reached);
}

Node *OpaqueLowering::escape(const Expr *E, Saved Place) {
  Steps Reached;
  if (Place)
    Reached.push_back(Place());
  collectReached(E, Reached);
  return Make.opaque(TypeOf.nothing(), Reached);
}

/// Collects the operands of an expression that cannot be lowered itself.
void OpaqueLowering::collectOperands(const Expr *E, Steps &Reached) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    if (const auto *Var = dyn_cast<VarDecl>(Name->getDecl());
        Var && Code.Variables.isVisible(Var) && TheUnit.Tainted.affects(E))
      Reached.push_back(Code.Variables.named(Var));
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  const bool Skips =
      isa<AbstractConditionalOperator, CXXFoldExpr, PackExpansionExpr>(E) ||
      (Binary && Binary->isLogicalOp());
  if (!Skips) {
    forEachChild(E, [&](const Stmt *Child) { collectReached(Child, Reached); });
    return;
  }
  forEachChild(E, [&](const Stmt *Child) {
    Node *Part = Code.Temporaries.conditionally(
        [&] { return escape(cast<Expr>(Child)); });
    Reached.push_back(Make.when(Make.unknown(TypeOf.boolean()), Part));
  });
}

void OpaqueLowering::collectReached(const Stmt *S, Steps &Reached) {
  const auto *E = dyn_cast<Expr>(S);
  if (!E) {
    forEachUse(S, [&](const VarDecl *Var, Use /*How*/) {
      if (Code.Variables.isVisible(Var))
        Reached.push_back(Code.Variables.named(Var));
    });
    if (Code.Variables.This)
      Reached.push_back(Code.Variables.This());
  } else if (isBroken(E) || E->hasPlaceholderType() ||
             (isa<InitListExpr>(E) && E->getType()->isVoidType())) {
    const auto Here = Code.at(E);
    if (Node *Call = salvageMpiCall(E))
      Reached.push_back(Call);
    else
      collectOperands(E, Reached);
  } else if (!E->IgnoreImpCasts()->getType()->isFunctionType()) {
    Reached.push_back(Code.Values.argument(E));
  }
}

/// The name of the handle type that `Ty` is, holds or points to; or empty.
static StringRef handleIn(const ir::Type *Ty) {
  while (Ty->Element)
    Ty = Ty->Element;
  return Ty->is(ir::TypeKind::Handle) ? StringRef(Ty->CanonicalName) : "";
}

void GapFiller::collectHandles(const ir::Type &Like, Steps &Reached) {
  const StringRef Kind = handleIn(&Like);
  for (const VarDecl *Var : Code.Scopes.variables())
    if (!Kind.empty() && handleIn(TypeOf.lower(Var->getType())) == Kind)
      Reached.push_back(Code.Variables.named(Var));
}

void GapFiller::collectNamed(const Words &Named, Steps &Reached) {
  const bool CallsMpi = llvm::any_of(
      Named, [](StringRef Word) { return mpi::findProcedure(Word); });
  // A handle's name may be the very word that is misspelled.
  for (const VarDecl *Var : Code.Scopes.variables())
    if (Named.contains(identifierOf(Var)) ||
        (CallsMpi && !handleIn(TypeOf.lower(Var->getType())).empty()))
      Reached.push_back(Code.Variables.named(Var));
  if (Code.Variables.This)
    Reached.push_back(Code.Variables.This());
}

void GapFiller::coverUnseen(Steps &Out) {
  if (!Code.Target)
    return;
  Steps Reached;
  for (const VarDecl *Var : Code.Scopes.variables())
    Reached.push_back(Code.Variables.named(Var));
  if (Code.Variables.This)
    Reached.push_back(Code.Variables.This());
  Out.push_back(Make.opaque(TypeOf.nothing(), Reached));
  Code.Target->HasGaps = true;
}

void GapFiller::coverGap(SourceLocation After, SourceLocation Before,
                         Steps &Out) {
  if (!TheUnit.hasErrors() || After.isInvalid() || !Code.Source ||
      Code.Source->isDefaulted())
    return;
  const SourceManager &Sources = Context.getSourceManager();
  SourceLocation Begin = Sources.getExpansionRange(After).getEnd();
  if (Before.isValid())
    Begin =
        Lexer::getLocForEndOfToken(Begin, 0, Sources, Context.getLangOpts());
  else if (After.isMacroID())
    return;
  const SourceLocation End = Sources.getExpansionLoc(Before);
  const SourceRange Gap(Begin,
                        End.isValid() ? End.getLocWithOffset(-1) : Begin);
  if (TheUnit.Errors.lacksFileIn(Gap) || TheUnit.Errors.lacksMacroIn(Gap))
    coverUnseen(Out);
  const Words Lost = TheUnit.Errors.wordsBetween(Begin, End);
  if (Lost.empty())
    return;
  Steps Reached;
  collectNamed(Lost, Reached);
  Out.push_back(Make.opaque(TypeOf.nothing(), Reached));
  Code.Target->HasGaps = true;
  if (llvm::any_of(std::array{"return", "co_return", "goto", "break",
                              "continue", "throw", "case", "else"},
                   [&](StringRef Jump) { return Lost.contains(Jump); })) {
    Code.Target->IsOpaqueToCallers = true;
    // A lost jump at the very end of the function has no code left to skip.
    Code.Target->MayLackJumps |=
        Before != Code.Source->getEndLoc() || Lost.contains("goto");
  }
}

// The statements of one macro expansion have no text between them in which to
// look for a gap.
void GapFiller::coverMacro(const Stmt *S, Steps &Out) {
  if (!Code.Target || isa<Expr>(S) || !S->getBeginLoc().isMacroID() ||
      !TheUnit.Errors.liesIn(S->getBeginLoc()))
    return;
  if (TheUnit.Errors.lacksMacroIn(S->getBeginLoc()))
    coverUnseen(Out);
  Steps Reached;
  collectNamed(TheUnit.Errors.wordsIn(S->getBeginLoc()), Reached);
  Out.push_back(Make.opaque(TypeOf.nothing(), Reached));
  Code.Target->HasGaps = true;
}

} // namespace mpitidy::frontend
