// Statements that may run in several ways: try, OpenMP and assembly.

#include "lib/frontend/clang/ast/Uses.h"
#include "lib/frontend/clang/lowering/Body.h"

using namespace clang;

namespace mpitidy::frontend {

using ir::Builtin;

/// Whether control never runs off the end of `S`.
static bool endsAbruptly(const Stmt *S) {
  if (const auto *Block = dyn_cast<CompoundStmt>(S))
    return !Block->body_empty() && endsAbruptly(Block->body_back());
  if (const auto *E = dyn_cast<Expr>(S))
    S = E->IgnoreImplicit();
  if (const auto *Call = dyn_cast<CallExpr>(S)) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    const mpi::Procedure *Mpi = Callee ? procedureOf(Callee) : nullptr;
    return Mpi ? Mpi->Does == mpi::Effect::Abort
               : Callee && Callee->isNoReturn();
  }
  return isa<CXXThrowExpr, ReturnStmt>(S);
}

static llvm::SetVector<const VarDecl *> changedIn(const Stmt *S) {
  llvm::SetVector<const VarDecl *> Changed;
  forEachUse(S, [&](const VarDecl *Var, Use How) {
    if (How >= Use::Write &&
        !Var->getType().getNonReferenceType().isConstQualified())
      Changed.insert(Var);
  });
  return Changed;
}

/// What the clauses of `Directive` give each thread its own copy of.
static llvm::SmallVector<const Expr *>
copiedBy(const OMPExecutableDirective *Directive) {
  llvm::SmallVector<const Expr *> Copied;
  for (const OMPClause *Clause : Directive->clauses())
    if (isa<OMPPrivateClause, OMPFirstprivateClause, OMPLastprivateClause,
            OMPReductionClause, OMPInReductionClause, OMPLinearClause>(Clause))
      for (const Stmt *Item : Clause->children())
        if (const auto *E = dyn_cast_or_null<Expr>(Item))
          Copied.push_back(E->IgnoreParenImpCasts());
  return Copied;
}

bool Body::isVisible(const VarDecl *Var) const {
  return Var->hasGlobalStorage() || Storage.contains(Var);
}

void Body::forgetChanged(const Stmt *S, Steps &Out) {
  for (const VarDecl *Var : changedIn(S))
    if (isVisible(Var) && !isInStd(Var))
      Out.push_back(forget(named(Var), Var->getType().getNonReferenceType()));
}

void Body::attempt(const CXXTryStmt *Try, Steps &Out) {
  Steps Parts{scoped(Try->getTryBlock())};
  // The ordinary runs enter no handler, and must not rely on that afterwards.
  Steps After;
  for (unsigned I = 0; I < Try->getNumHandlers(); ++I) {
    const CXXCatchStmt *Handler = Try->getHandler(I);
    if (!endsAbruptly(Handler->getHandlerBlock()))
      forgetChanged(Handler->getHandlerBlock(), After);
    Steps Caught;
    openScope(Handler);
    if (const VarDecl *Exception = Handler->getExceptionDecl())
      declare(Exception, Caught);
    statement(Handler->getHandlerBlock(), Caught);
    closeScope(Caught);
    // One around the whole of a constructor or a destructor throws again.
    if (isa_and_nonnull<CXXConstructorDecl, CXXDestructorDecl>(Source) &&
        Source->getBody() == Try)
      Caught.push_back(Make.builtin(Builtin::Abort, {}));
    Parts.push_back(Make.block(Caught));
  }
  Out.push_back(spelled(Make.action(ir::NodeKind::Try, Parts)));
  Out.append(After);
}

void Body::parallel(const OMPExecutableDirective *Directive, Steps &Out) {
  if (!Directive->hasAssociatedStmt() || Directive->isStandaloneDirective())
    return;
  const Stmt *Region = Directive->getRawStmt();
  // An unknown number of threads pass through these, one at a time.
  Steps After;
  if (isa<OMPAtomicDirective, OMPCriticalDirective>(Directive))
    forEachUse(Region, [&](const VarDecl *Var, Use How) {
      const QualType T = Var->getType().getNonReferenceType();
      if (How == Use::Write && isVisible(Var) && T->isArithmeticType())
        After.push_back(forget(named(Var), T));
    });
  statement(Region, Out);
  Out.append(After);

  const auto Changed = changedIn(Region);
  for (const Expr *Item : copiedBy(Directive)) {
    if (const auto *Section = dyn_cast<ArraySectionExpr>(Item)) {
      if (!Section->getBase()->hasPlaceholderType())
        Out.push_back(
            Make.builtin(Builtin::Overwrite, {argument(Section->getBase())}));
    } else if (const auto *Name = dyn_cast<DeclRefExpr>(Item)) {
      const auto *Var = dyn_cast<VarDecl>(Name->getDecl());
      if (Var && isVisible(Var) && Changed.contains(Var->getCanonicalDecl()))
        Out.push_back(forget(named(Var), Item->getType()));
    }
  }
}

void Body::assembly(const AsmStmt *Asm, Steps &Out) {
  Steps Reached;
  for (const Expr *Operand : Asm->outputs())
    Reached.push_back(address(Operand));
  for (const Expr *Operand : Asm->inputs())
    Reached.push_back(argument(Operand));
  if (!Reached.empty())
    Out.push_back(Make.opaque(TypeOf.nothing(), Reached));
  if (const auto *Gnu = dyn_cast<GCCAsmStmt>(Asm)) {
    for (const AddrLabelExpr *To : Gnu->labels()) {
      Steps Jump;
      jump(To->getLabel(), Jump);
      Out.push_back(
          Make.when(Make.unknown(TypeOf.boolean()), Make.block(Jump)));
    }
  }
}

} // namespace mpitidy::frontend
