#include "lib/frontend/clang/lowering/Statements.h"

#include "lib/frontend/clang/ast/Uses.h"
#include "lib/frontend/clang/lowering/Initializers.h"
#include "lib/frontend/clang/lowering/Jumps.h"
#include "lib/frontend/clang/lowering/LibraryModels.h"
#include "lib/frontend/clang/lowering/Memory.h"
#include "lib/frontend/clang/lowering/Places.h"
#include "lib/frontend/clang/lowering/Recovery.h"
#include "lib/frontend/clang/lowering/Scopes.h"
#include "lib/frontend/clang/lowering/Values.h"
#include "lib/frontend/clang/lowering/Variables.h"

using namespace clang;

namespace mpitidy::frontend {

using ir::Builtin;
using ir::Node;
using ir::NodeKind;
using ir::Operator;

/// Whether `E` may use a macro that was never defined. C declares an unknown
/// function implicitly, so that draws no error.
static bool mayCallMacro(const Expr *E) {
  const auto *Call = dyn_cast<CallExpr>(E);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Callee && Callee->isImplicit() && Callee->getIdentifier() &&
         Callee->getName().upper() == Callee->getName();
}

// Compound statements are flattened, so that labels stand as far out as they
// can.
void StatementLowering::lower(const Stmt *S, Steps &Out) {
  if (!S)
    return;
  const auto Here = Code.at(S);
  if (const auto *E = dyn_cast<Expr>(S)) {
    Out.push_back(
        Code.Temporaries.fullExpression([&] { return Code.Values.effect(E); }));
    library::joinIfDiscarded(Code, E, Out);
    if (TheUnit.Errors.lacksMacroIn(E->getBeginLoc()) ||
        (TheUnit.hasErrors() && mayCallMacro(E)))
      Code.Gaps.coverUnseen(Out);
  } else if (const auto *Block = dyn_cast<CompoundStmt>(S)) {
    Code.Scopes.open(S);
    lowerEach(Block, Out);
    Make.Here = rangeOf(Block->getRBracLoc());
    Code.Scopes.close(Out);
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declarations->decls())
      Code.Variables.declare(D, Out);
  } else if (const auto *If = dyn_cast<IfStmt>(S)) {
    lowerIf(If, Out);
  } else if (isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S)) {
    lowerLoop(S, Out);
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(S)) {
    lowerSwitch(Switch, Out);
  } else if (isa<SwitchCase, LabelStmt>(S)) {
    Code.Jumps.place(S, Out);
    lower(isa<LabelStmt>(S) ? cast<LabelStmt>(S)->getSubStmt()
                            : cast<SwitchCase>(S)->getSubStmt(),
          Out);
  } else if (isa<BreakStmt>(S)) {
    Code.Jumps.lowerBreak(Out);
  } else if (isa<ContinueStmt>(S)) {
    Code.Jumps.lowerContinue(Out);
  } else if (const auto *Goto = dyn_cast<GotoStmt>(S)) {
    Code.Jumps.lowerGoto(Goto->getLabel(), Out);
  } else if (const auto *Computed = dyn_cast<IndirectGotoStmt>(S)) {
    Code.Jumps.lowerComputedGoto(
        [&] { return condition(Computed->getTarget(), nullptr); }, Out);
  } else if (const auto *Coroutine = dyn_cast<CoroutineBodyStmt>(S)) {
    lower(Coroutine->getBody(), Out);
  } else if (const auto *End = dyn_cast<CoreturnStmt>(S)) {
    if (const Expr *Result = End->getOperand())
      Out.push_back(Code.Temporaries.fullExpression(
          [&] { return Code.Recovery.escape(Result); }));
    Code.Scopes.unwind(0, Out);
    Out.push_back(spelled(Make.action(NodeKind::Return)));
  } else if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
    lowerReturn(Return, Out);
  } else if (const auto *Attributed = dyn_cast<AttributedStmt>(S)) {
    lower(Attributed->getSubStmt(), Out);
  } else if (const auto *Try = dyn_cast<CXXTryStmt>(S)) {
    lowerTry(Try, Out);
  } else if (const auto *Directive = dyn_cast<OMPExecutableDirective>(S)) {
    library::lowerOpenMp(Code, Directive, Out);
  } else if (const auto *Asm = dyn_cast<AsmStmt>(S)) {
    lowerAssembly(Asm, Out);
  } else if (isa<NullStmt>(S)) {
    // The parser leaves one in place of a branch that did not compile.
    Code.Gaps.coverGap(S->getBeginLoc(), SourceLocation(), Out);
  } else {
    Out.push_back(Code.Recovery.opaque(S));
  }
}

void StatementLowering::lowerEach(const CompoundStmt *Block, Steps &Out,
                                  const Stmt *Except) {
  SourceLocation Previous = Block->getLBracLoc();
  Steps AtEnd;
  for (const Stmt *S : Block->body()) {
    if (TheUnit.hasErrors() && S->getBeginLoc().isValid()) {
      Code.Gaps.coverGap(Previous, S->getBeginLoc(), Out);
      const auto *Directive = dyn_cast<OMPExecutableDirective>(S);
      Previous = Directive && Directive->hasAssociatedStmt()
                     ? Directive->getRawStmt()->getEndLoc()
                     : S->getEndLoc();
    }
    Code.Gaps.coverMacro(S, Out);
    if (S != Except)
      lower(S, Out);
    if (const auto *Declarations = dyn_cast<DeclStmt>(S))
      library::lowerThreadOwners(Code, Declarations, Out, AtEnd);
  }
  Code.Gaps.coverGap(Previous, Block->getRBracLoc(), Out);
  llvm::append_range(Out, llvm::reverse(AtEnd));
}

Node *StatementLowering::scoped(const Stmt *S) {
  const auto Here = Code.at(S);
  Steps Out;
  Code.Scopes.open(S);
  lower(S, Out);
  Code.Scopes.close(Out);
  return Make.block(Out);
}

Node *StatementLowering::condition(const Expr *E, const DeclStmt *Variable) {
  if (!E)
    return Make.integer(1, TypeOf.boolean());
  Steps Before;
  lower(Variable, Before);
  return Make.then(
      Before, Code.Temporaries.fullExpression(
                  [&] { return Code.Values.value(E); }, /*KeepValue=*/true));
}

void StatementLowering::lowerIf(const IfStmt *If, Steps &Out) {
  Code.Scopes.open(If);
  lower(If->getInit(), Out);
  lower(If->getConditionVariableDeclStmt(), Out);
  if (If->isConsteval()) {
    lower(If->isNegatedConsteval() ? If->getThen() : If->getElse(), Out);
  } else if (const auto Taken = If->getNondiscardedCase(Context);
             Taken && !TheUnit.Tainted.affects(If->getCond())) {
    lower(*Taken, Out);
  } else {
    Steps Parts{condition(If->getCond(), nullptr), scoped(If->getThen())};
    if (If->getElse())
      Parts.push_back(scoped(If->getElse()));
    Out.push_back(spelled(Make.action(NodeKind::If, Parts)));
  }
  Code.Scopes.close(Out);
}

void StatementLowering::lowerLoop(const Stmt *S, Steps &Out) {
  Code.Scopes.open(S);
  if (const auto *For = dyn_cast<ForStmt>(S)) {
    lower(For->getInit(), Out);
    if (TheUnit.hasErrors() && !For->getInit() && For->getCond())
      Code.Gaps.coverGap(For->getLParenLoc(), For->getCond()->getBeginLoc(),
                         Out);
    iterate(condition(For->getCond(), For->getConditionVariableDeclStmt()),
            nullptr, For->getBody(), For->getInc(), Out);
  } else if (const auto *While = dyn_cast<WhileStmt>(S)) {
    iterate(condition(While->getCond(), While->getConditionVariableDeclStmt()),
            nullptr, While->getBody(), nullptr, Out);
  } else if (const auto *Do = dyn_cast<DoStmt>(S)) {
    const std::size_t Place = Out.size();
    Node *Condition = condition(Do->getCond(), nullptr);
    iterate(Condition, nullptr, Do->getBody(), nullptr, Out);
    Node *Loop = Out[Place];
    Loop->TestsLast = true;
    // Macros wrap their statements in `do … while (0)`.
    if (const auto *Literal =
            dyn_cast<IntegerLiteral>(Do->getCond()->IgnoreParenImpCasts());
        Literal && Literal->getValue().isZero()) {
      Loop->Kind = NodeKind::Block;
      Loop->TestsLast = false;
      Loop->Operands = Loop->operand(1).Operands;
    }
  } else if (const auto *Each = cast<CXXForRangeStmt>(S); Each->getCond()) {
    for (const Stmt *Part : std::initializer_list<const Stmt *>{
             Each->getInit(), Each->getRangeStmt(), Each->getBeginStmt(),
             Each->getEndStmt()})
      lower(Part, Out);
    iterate(condition(Each->getCond(), nullptr), Each->getLoopVarStmt(),
            Each->getBody(), Each->getInc(), Out);
  } else {
    iterateUnknown(Each, Out);
  }
  Code.Scopes.close(Out);
}

/// Lowers a loop over a range whose type depends on a template argument, or did
/// not compile.
void StatementLowering::iterateUnknown(const CXXForRangeStmt *Each,
                                       Steps &Out) {
  lower(Each->getInit(), Out);
  lower(Each->getRangeStmt(), Out);
  iterate(Make.unknown(TypeOf.boolean()), Each->getLoopVarStmt(),
          Each->getBody(), nullptr, Out);
}

void StatementLowering::iterate(Node *Condition, const Stmt *Element,
                                const Stmt *Repeated, const Expr *Step,
                                Steps &Out) {
  JumpLowering::Exit After = Code.Jumps.newExit();
  JumpLowering::Exit Next = Code.Jumps.newExit();
  Steps Pass;
  {
    const auto OuterBreak = Code.Jumps.breakTo(After);
    const auto OuterContinue = Code.Jumps.continueTo(Next);
    Code.Scopes.open(Repeated);
    lower(Element, Pass);
    lower(Repeated, Pass);
    Code.Scopes.close(Pass);
  }
  if (Next.IsUsed)
    Pass.push_back(Make.label(Next.Label));
  Steps Advance;
  lower(Step, Advance);
  Out.push_back(spelled(Make.action(
      NodeKind::Loop, {Condition, Make.block(Pass), Make.sequence(Advance)})));
  if (After.IsUsed)
    Out.push_back(Make.label(After.Label));
}

void StatementLowering::lowerSwitch(const SwitchStmt *Switch, Steps &Out) {
  Code.Scopes.open(Switch);
  lower(Switch->getInit(), Out);
  const Saved Chosen = Make.share(
      condition(Switch->getCond(), Switch->getConditionVariableDeclStmt()),
      Out);
  JumpLowering::Exit After = Code.Jumps.newExit();
  std::int64_t Otherwise = After.Label;

  llvm::SmallVector<const SwitchCase *> Cases;
  for (const SwitchCase *Case = Switch->getSwitchCaseList(); Case;
       Case = Case->getNextSwitchCase())
    Cases.push_back(Case);
  for (const SwitchCase *Marked : llvm::reverse(Cases)) {
    const std::int64_t Number = Code.Jumps.labelOf(Marked)->label();
    const auto *Case = dyn_cast<CaseStmt>(Marked);
    if (!Case) {
      Otherwise = Number;
      continue;
    }
    const auto Here = Code.at(Case->getLHS());
    const auto Compare = [&](Operator Op, const Expr *Bound) {
      Node *Left = Chosen();
      return Make.binary(Op, Left,
                         Make.adapt(Code.Values.value(Bound), Left->Ty));
    };
    Node *Matches =
        Case->getRHS()
            ? Make.make(NodeKind::And, TypeOf.boolean(),
                        {Compare(Operator::GreaterEqual, Case->getLHS()),
                         Compare(Operator::LessEqual, Case->getRHS())})
            : Compare(Operator::Equal, Case->getLHS());
    Out.push_back(Make.when(Matches, Make.jump(Number)));
  }
  Out.push_back(Make.jump(Otherwise));

  const auto OuterBreak = Code.Jumps.breakTo(After);
  lower(Switch->getBody(), Out);
  // A case may stand in code that was not lowered.
  for (const SwitchCase *Case : Cases)
    Code.Jumps.place(Case, Out);
  Out.push_back(Make.label(After.Label));
  Code.Scopes.close(Out);
}

void StatementLowering::lowerReturn(const ReturnStmt *Return, Steps &Out) {
  const Expr *E = Return->getRetValue();
  const QualType T =
      Code.Source ? Code.Source->getReturnType() : Context.VoidTy;
  const VarDecl *InPlace = Return->getNRVOCandidate();
  Node *Result = nullptr;
  if (E && (T->isDependentType() || T->isUndeducedType()))
    Out.push_back(Code.Temporaries.fullExpression(
        [&] { return Code.Recovery.escape(E); }));
  else if (E && isScalar(T))
    Result = Code.Temporaries.fullExpression(
        [&] {
          return T->isReferenceType() ? Code.Places.address(E)
                                      : Code.Values.value(E);
        },
        /*KeepValue=*/true);
  else if (E && !(InPlace && Code.Variables.livesInResult(InPlace)))
    Out.push_back(Code.Temporaries.fullExpression([&] {
      return Code.Variables.ResultPlace ? Code.Initializers.initialize(
                                              Code.Variables.ResultPlace, T, E)
                                        : Code.Values.effect(E);
    }));

  Steps Cleanups;
  Code.Scopes.unwind(0, Cleanups);
  if (Result && !Cleanups.empty())
    Result = Make.save(Result, Out)();
  Out.append(Cleanups);
  Out.push_back(spelled(
      Make.action(NodeKind::Return, Result ? Operands(Result) : Operands())));
}

Node *StatementLowering::statementExpression(const StmtExpr *E, Saved Place) {
  const CompoundStmt *Block = E->getSubStmt();
  const QualType T = E->getType();
  const bool Yields = !T->isVoidType() && !Block->body_empty();
  const Expr *Last = Yields ? dyn_cast<Expr>(Block->body_back()) : nullptr;
  Steps Out;
  if (Yields && !Place)
    Place = Code.Temporaries.declare(T, Out);
  Code.Scopes.open(Block);
  lowerEach(Block, Out, Last);
  if (Last)
    Out.push_back(Code.Temporaries.fullExpression(
        [&] { return Code.Initializers.initialize(Place, T, Last); }));
  else if (Yields)
    Out.push_back(Code.Memory.makeUnknown(Place, T));
  Code.Scopes.close(Out);
  return Yields && isScalar(T)
             ? Make.then(Out, Make.load(Place(), TypeOf.lower(T)))
             : Make.block(Out);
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

void StatementLowering::forgetChanged(const Stmt *S, Steps &Out) {
  for (const VarDecl *Var : changedIn(S))
    if (Code.Variables.isVisible(Var) && !isInStd(Var))
      Out.push_back(Code.Memory.forget(Code.Variables.named(Var),
                                       Var->getType().getNonReferenceType()));
}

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

void StatementLowering::lowerTry(const CXXTryStmt *Try, Steps &Out) {
  Steps Parts{scoped(Try->getTryBlock())};
  // Ordinary runs enter no handler, so what a handler may write is unknown
  // after the statement.
  Steps After;
  for (unsigned I = 0; I < Try->getNumHandlers(); ++I) {
    const CXXCatchStmt *Handler = Try->getHandler(I);
    if (!endsAbruptly(Handler->getHandlerBlock()))
      forgetChanged(Handler->getHandlerBlock(), After);
    Steps Caught;
    Code.Scopes.open(Handler);
    if (const VarDecl *Exception = Handler->getExceptionDecl())
      Code.Variables.declare(Exception, Caught);
    lower(Handler->getHandlerBlock(), Caught);
    Code.Scopes.close(Caught);
    // The handler of a constructor's or a destructor's function-try-block
    // throws again.
    if (isa_and_nonnull<CXXConstructorDecl, CXXDestructorDecl>(Code.Source) &&
        Code.Source->getBody() == Try)
      Caught.push_back(Make.builtin(Builtin::Abort, {}));
    Parts.push_back(Make.block(Caught));
  }
  Out.push_back(spelled(Make.action(ir::NodeKind::Try, Parts)));
  Out.append(After);
}

void StatementLowering::lowerAssembly(const AsmStmt *Asm, Steps &Out) {
  Steps Reached;
  for (const Expr *Operand : Asm->outputs())
    Reached.push_back(Code.Places.address(Operand));
  for (const Expr *Operand : Asm->inputs())
    Reached.push_back(Code.Values.argument(Operand));
  if (!Reached.empty())
    Out.push_back(Make.opaque(TypeOf.nothing(), Reached));
  if (const auto *Gnu = dyn_cast<GCCAsmStmt>(Asm)) {
    for (const AddrLabelExpr *To : Gnu->labels()) {
      Steps Jump;
      Code.Jumps.lowerGoto(To->getLabel(), Jump);
      Out.push_back(
          Make.when(Make.unknown(TypeOf.boolean()), Make.block(Jump)));
    }
  }
}

} // namespace mpitidy::frontend
