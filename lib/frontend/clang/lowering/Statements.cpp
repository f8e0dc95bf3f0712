// Control flow.

#include "lib/frontend/clang/ast/Uses.h"
#include "lib/frontend/clang/lowering/Body.h"

using namespace clang;

namespace mpitidy::frontend {

using ir::Builtin;
using ir::Node;
using ir::NodeKind;
using ir::Operator;

/// C declares an unknown function by itself, so this draws no error.
static bool mayCallMacro(const Expr *E) {
  const auto *Call = dyn_cast<CallExpr>(E);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Callee && Callee->isImplicit() && Callee->getIdentifier() &&
         Callee->getName().upper() == Callee->getName();
}

// Compound statements are flattened, so that labels stand as far out as they
// can.
void Body::statement(const Stmt *S, Steps &Out) {
  if (!S)
    return;
  const auto Here = at(S);
  if (const auto *E = dyn_cast<Expr>(S)) {
    Out.push_back(fullExpression([&] { return effect(E); }));
    if (Whole.Errors.lacksMacroIn(E->getBeginLoc()) ||
        (Whole.hasErrors() && mayCallMacro(E)))
      coverUnseen(Out);
  } else if (const auto *Block = dyn_cast<CompoundStmt>(S)) {
    openScope(S);
    statements(Block, Out);
    Make.Here = rangeOf(Block->getRBracLoc());
    closeScope(Out);
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declarations->decls())
      declare(D, Out);
  } else if (const auto *If = dyn_cast<IfStmt>(S)) {
    branch(If, Out);
  } else if (isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S)) {
    loop(S, Out);
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(S)) {
    select(Switch, Out);
  } else if (isa<SwitchCase, LabelStmt>(S)) {
    Out.push_back(label(S));
    PlacedLabels.insert(S);
    statement(isa<LabelStmt>(S) ? cast<LabelStmt>(S)->getSubStmt()
                                : cast<SwitchCase>(S)->getSubStmt(),
              Out);
  } else if (isa<BreakStmt, ContinueStmt>(S)) {
    leave(isa<BreakStmt>(S) ? Break : Continue, Out);
  } else if (const auto *Goto = dyn_cast<GotoStmt>(S)) {
    jump(Goto->getLabel(), Out);
  } else if (const auto *Computed = dyn_cast<IndirectGotoStmt>(S)) {
    jumpIndirectly(Computed, Out);
  } else if (const auto *Coroutine = dyn_cast<CoroutineBodyStmt>(S)) {
    statement(Coroutine->getBody(), Out);
  } else if (const auto *End = dyn_cast<CoreturnStmt>(S)) {
    if (const Expr *Result = End->getOperand())
      Out.push_back(fullExpression([&] { return handOver(Result); }));
    unwind(0, Out);
    Out.push_back(spelled(Make.action(NodeKind::Return)));
  } else if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
    giveBack(Return, Out);
  } else if (const auto *Attributed = dyn_cast<AttributedStmt>(S)) {
    statement(Attributed->getSubStmt(), Out);
  } else if (const auto *Try = dyn_cast<CXXTryStmt>(S)) {
    attempt(Try, Out);
  } else if (const auto *Directive = dyn_cast<OMPExecutableDirective>(S)) {
    parallel(Directive, Out);
  } else if (const auto *Asm = dyn_cast<AsmStmt>(S)) {
    assembly(Asm, Out);
  } else if (isa<NullStmt>(S)) {
    // The parser leaves one in place of a branch that did not compile.
    coverGap(S->getBeginLoc(), SourceLocation(), Out);
  } else {
    Out.push_back(opaque(S));
  }
}

void Body::statements(const CompoundStmt *Block, Steps &Out,
                      const Stmt *Except) {
  SourceLocation Previous = Block->getLBracLoc();
  for (const Stmt *S : Block->body()) {
    if (Whole.hasErrors() && S->getBeginLoc().isValid()) {
      coverGap(Previous, S->getBeginLoc(), Out);
      const auto *Directive = dyn_cast<OMPExecutableDirective>(S);
      Previous = Directive && Directive->hasAssociatedStmt()
                     ? Directive->getRawStmt()->getEndLoc()
                     : S->getEndLoc();
    }
    coverMacro(S, Out);
    if (S != Except)
      statement(S, Out);
  }
  coverGap(Previous, Block->getRBracLoc(), Out);
}

Node *Body::scoped(const Stmt *S) {
  const auto Here = at(S);
  Steps Out;
  openScope(S);
  statement(S, Out);
  closeScope(Out);
  return Make.block(Out);
}

Node *Body::condition(const Expr *E, const DeclStmt *Variable) {
  if (!E)
    return Make.integer(1, TypeOf.boolean());
  Steps Before;
  statement(Variable, Before);
  return Make.then(
      Before, fullExpression([&] { return value(E); }, /*KeepValue=*/true));
}

void Body::branch(const IfStmt *If, Steps &Out) {
  openScope(If);
  statement(If->getInit(), Out);
  statement(If->getConditionVariableDeclStmt(), Out);
  if (If->isConsteval()) {
    statement(If->isNegatedConsteval() ? If->getThen() : If->getElse(), Out);
  } else if (const auto Taken = If->getNondiscardedCase(Context);
             Taken && !Whole.Tainted.affects(If->getCond())) {
    statement(*Taken, Out);
  } else {
    Steps Parts{condition(If->getCond(), nullptr), scoped(If->getThen())};
    if (If->getElse())
      Parts.push_back(scoped(If->getElse()));
    Out.push_back(spelled(Make.action(NodeKind::If, Parts)));
  }
  closeScope(Out);
}

void Body::loop(const Stmt *S, Steps &Out) {
  openScope(S);
  if (const auto *For = dyn_cast<ForStmt>(S)) {
    statement(For->getInit(), Out);
    if (Whole.hasErrors() && !For->getInit() && For->getCond())
      coverGap(For->getLParenLoc(), For->getCond()->getBeginLoc(), Out);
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
      statement(Part, Out);
    iterate(condition(Each->getCond(), nullptr), Each->getLoopVarStmt(),
            Each->getBody(), Each->getInc(), Out);
  } else {
    iterateUnknown(Each, Out);
  }
  closeScope(Out);
}

/// For a range whose type depends on a template argument, or did not compile.
void Body::iterateUnknown(const CXXForRangeStmt *Each, Steps &Out) {
  statement(Each->getInit(), Out);
  statement(Each->getRangeStmt(), Out);
  iterate(Make.unknown(TypeOf.boolean()), Each->getLoopVarStmt(),
          Each->getBody(), nullptr, Out);
}

void Body::iterate(Node *Condition, const Stmt *Element, const Stmt *Repeated,
                   const Expr *Step, Steps &Out) {
  Exit After{++LabelCount, Scopes.size()};
  Exit Next{++LabelCount, Scopes.size()};
  Steps Pass;
  {
    const llvm::SaveAndRestore OuterBreak(Break, &After);
    const llvm::SaveAndRestore OuterContinue(Continue, &Next);
    openScope(Repeated);
    statement(Element, Pass);
    statement(Repeated, Pass);
    closeScope(Pass);
  }
  if (Next.IsUsed)
    Pass.push_back(numbered(NodeKind::Label, Next.Label));
  Steps Advance;
  statement(Step, Advance);
  Out.push_back(spelled(Make.action(
      NodeKind::Loop, {Condition, Make.block(Pass), Make.sequence(Advance)})));
  if (After.IsUsed)
    Out.push_back(numbered(NodeKind::Label, After.Label));
}

void Body::select(const SwitchStmt *Switch, Steps &Out) {
  openScope(Switch);
  statement(Switch->getInit(), Out);
  const Saved Chosen = Make.share(
      condition(Switch->getCond(), Switch->getConditionVariableDeclStmt()),
      Out);
  Exit After{++LabelCount, Scopes.size()};
  std::int64_t Otherwise = After.Label;

  llvm::SmallVector<const SwitchCase *> Cases;
  for (const SwitchCase *Case = Switch->getSwitchCaseList(); Case;
       Case = Case->getNextSwitchCase())
    Cases.push_back(Case);
  for (const SwitchCase *Marked : llvm::reverse(Cases)) {
    const std::int64_t Number = label(Marked)->label();
    const auto *Case = dyn_cast<CaseStmt>(Marked);
    if (!Case) {
      Otherwise = Number;
      continue;
    }
    const auto Here = at(Case->getLHS());
    const auto Compare = [&](Operator Op, const Expr *Bound) {
      Node *Left = Chosen();
      return Make.binary(Op, Left, Make.adapt(value(Bound), Left->Ty));
    };
    Node *Matches =
        Case->getRHS()
            ? Make.make(NodeKind::And, TypeOf.boolean(),
                        {Compare(Operator::GreaterEqual, Case->getLHS()),
                         Compare(Operator::LessEqual, Case->getRHS())})
            : Compare(Operator::Equal, Case->getLHS());
    Out.push_back(Make.when(Matches, numbered(NodeKind::Goto, Number)));
  }
  Out.push_back(numbered(NodeKind::Goto, Otherwise));

  const llvm::SaveAndRestore OuterBreak(Break, &After);
  statement(Switch->getBody(), Out);
  // A case may stand in code that was not lowered.
  for (const SwitchCase *Case : Cases)
    if (PlacedLabels.insert(Case).second)
      Out.push_back(label(Case));
  Out.push_back(numbered(NodeKind::Label, After.Label));
  closeScope(Out);
}

void Body::leave(Exit *To, Steps &Out) {
  if (!To) {
    Out.push_back(Make.builtin(Builtin::Abort, {}));
    return;
  }
  To->IsUsed = true;
  unwind(To->Depth, Out);
  Out.push_back(spelled(numbered(NodeKind::Goto, To->Label)));
}

void Body::jump(const LabelDecl *To, Steps &Out) {
  const LabelStmt *Marked = To->getStmt();
  const auto HoldsLabel = [&](const Scope &Around) {
    bool Found = false;
    if (Around.Extent)
      forEachDescendant(Around.Extent,
                        [&](const Stmt *S) { Found |= S == Marked; });
    return Found;
  };
  std::size_t Depth = Scopes.size();
  while (Depth > 0 && !HoldsLabel(Scopes[Depth - 1]))
    --Depth;
  // A path that cannot be followed ends, which keeps every check silent.
  if (Depth == 0) {
    Out.push_back(Make.builtin(Builtin::Abort, {}));
    return;
  }
  unwind(Depth, Out);
  Node *Label = label(Marked);
  if (PlacedLabels.contains(Marked))
    Label->JumpedBackTo = true;
  Out.push_back(spelled(numbered(NodeKind::Goto, Label->label())));
}

// Any number will do that is the same in the initialiser of a static table.
Node *Body::labelAddress(const LabelDecl *Label) {
  return Make.integer(Label->getLocation().getRawEncoding(),
                      TypeOf.lower(Context.VoidPtrTy));
}

void Body::jumpIndirectly(const IndirectGotoStmt *Goto, Steps &Out) {
  const ir::Type *Ty = TypeOf.lower(Context.VoidPtrTy);
  if (!Dispatch.Target)
    Dispatch = {Make.local(Ty), ++LabelCount};
  Out.push_back(Make.lifetime(NodeKind::Declare, Dispatch.Target));
  Out.push_back(Make.store(Make.address(Dispatch.Target, Context.VoidPtrTy),
                           condition(Goto->getTarget(), nullptr), Ty));
  Out.push_back(spelled(numbered(NodeKind::Goto, Dispatch.Label)));
}

// All computed jumps share it, or an interpreter's would grow quadratically.
void Body::dispatch(const Stmt *Code, Steps &Out) {
  llvm::SetVector<const LabelDecl *> Taken;
  forEachDescendant(Code, [&](const Stmt *S) {
    if (const auto *Address = dyn_cast<AddrLabelExpr>(S);
        Address && PlacedLabels.contains(Address->getLabel()->getStmt()))
      Taken.insert(Address->getLabel());
  });
  const std::int64_t End = ++LabelCount;
  Out.push_back(numbered(NodeKind::Goto, End));
  Out.push_back(numbered(NodeKind::Label, Dispatch.Label));
  for (const LabelDecl *Each : Taken) {
    Node *Label = label(Each->getStmt());
    Label->JumpedBackTo = true;
    Node *Wanted = Make.load(Make.address(Dispatch.Target, Context.VoidPtrTy),
                             Dispatch.Target->Ty);
    Out.push_back(
        Make.when(Make.binary(Operator::Equal, Wanted, labelAddress(Each)),
                  numbered(NodeKind::Goto, Label->label())));
  }
  Out.push_back(Make.builtin(Builtin::Abort, {}));
  Out.push_back(numbered(NodeKind::Label, End));
}

void Body::giveBack(const ReturnStmt *Return, Steps &Out) {
  const Expr *E = Return->getRetValue();
  const QualType T = Source ? Source->getReturnType() : Context.VoidTy;
  const VarDecl *InPlace = Return->getNRVOCandidate();
  Node *Result = nullptr;
  if (E && (T->isDependentType() || T->isUndeducedType()))
    Out.push_back(fullExpression([&] { return handOver(E); }));
  else if (E && isScalar(T))
    Result = fullExpression(
        [&] { return T->isReferenceType() ? address(E) : value(E); },
        /*KeepValue=*/true);
  else if (E && !(InPlace && livesInResult(InPlace)))
    Out.push_back(fullExpression([&] {
      return ResultPlace ? initialize(ResultPlace, T, E) : effect(E);
    }));

  Steps Cleanups;
  unwind(0, Cleanups);
  if (Result && !Cleanups.empty())
    Result = Make.save(Result, Out)();
  Out.append(Cleanups);
  Out.push_back(spelled(
      Make.action(NodeKind::Return, Result ? Operands(Result) : Operands())));
}

Node *Body::label(const Stmt *Marked) {
  Node *&Label = Labels[Marked];
  if (!Label) {
    const auto Here = at(Marked);
    Label = numbered(NodeKind::Label, ++LabelCount);
  }
  return Label;
}

Node *Body::numbered(NodeKind Kind, std::int64_t Number) {
  Node *Result = Make.action(Kind);
  Result->setLabel(Number);
  return Result;
}

Node *Body::statementValue(const StmtExpr *E, Saved Place) {
  const CompoundStmt *Block = E->getSubStmt();
  const QualType T = E->getType();
  const bool Yields = !T->isVoidType() && !Block->body_empty();
  const Expr *Last = Yields ? dyn_cast<Expr>(Block->body_back()) : nullptr;
  Steps Out;
  if (Yields && !Place)
    Place = temporary(T, Out);
  openScope(Block);
  statements(Block, Out, Last);
  if (Last)
    Out.push_back(fullExpression([&] { return initialize(Place, T, Last); }));
  else if (Yields)
    Out.push_back(makeUnknown(Place, T));
  closeScope(Out);
  return Yields && isScalar(T)
             ? Make.then(Out, Make.load(Place(), TypeOf.lower(T)))
             : Make.block(Out);
}

} // namespace mpitidy::frontend
