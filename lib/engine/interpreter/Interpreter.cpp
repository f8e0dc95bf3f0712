#include "lib/engine/interpreter/Interpreter.h"

#include "lib/engine/interpreter/Branches.h"
#include "lib/engine/memory/Arithmetic.h"

#include "llvm/Support/SaveAndRestore.h"

namespace mpitidy::engine {

using ir::NodeKind;
using ir::TypeKind;

/// Returns unknown arguments. A program's command line is the same at every
/// rank.
llvm::SmallVector<Value, 8> Interpreter::rootArguments() {
  const ir::Function &Root = *Plan.Root;
  llvm::SmallVector<Value, 8> Arguments;
  for (unsigned Index = 0; Index < Root.ParameterCount; ++Index)
    Arguments.push_back(Heap.fresh(*Root.Locals[Index]->Ty));
  constexpr unsigned Version = Symbols::ArgumentsVersion;
  if (Root.IsEntry && !Arguments.empty())
    Arguments[0] = Value::integer(
        Heap.Algebra.function(Version, -1, -1, Interval::atLeast(1), true));
  if (Root.IsEntry && Arguments.size() > 1 && Arguments[1].Target) {
    Arguments[1] = Heap.pointerAt(Heap.Algebra.function(Version, -2, -1),
                                  *Root.Locals[1]->Ty);
    Object &Words = *Arguments[1].Target;
    Words.IsConstant = true;
    Words.Initial = llvm::makeIntrusiveRefCnt<Contents>();
    Words.Initial->Background = Cell::unknown(Version);
  }
  return Arguments;
}

void Interpreter::leaveWorld() {
  if (Heap.Now.Live && !Plan.Root->IsEntry)
    Net->leave({Plan.Rank});
  // Without MPI_Finalize, the launcher ends the other ranks too.
  else if (!Net->hasLeft(Plan.Rank))
    Net->abandon(Budget.isSpent()
                     ? "a rank has run out of steps"
                     : "a rank ends without certainly calling MPI_Finalize");
}

void Interpreter::passStartupCode() {
  const ir::Function &Root = *Plan.Root;
  const std::optional<link::Effects> &Does = Unit.startupEffects(Root);
  if (!Does)
    return;
  Functions.applyEffects(*Root.Body, *Does, {});
  if (!Does->mayCommunicate())
    return;
  Mpi.Lives.passUnseen(/*MayStartOrEnd=*/true, /*MayNotReturn=*/false);
  if (Net)
    Net->passUnseen(Plan.Rank, *Root.Body, /*MaySend=*/true);
}

RunResult Interpreter::run() {
  assert(Budget.steps() == 0 && "an interpreter makes one run");
  const ir::Function &Root = *Plan.Root;
  CauseScope Start(Heap.Algebra.Origins, Cause{Cause::Kind::Outside});
  Heap.DistrustsDefaults = Unit.isUnreliable(Root);
  Heap.Now.Live = true;
  Heap.Now.Epoch = Vars.firstEpoch();
  Mpi.Lives.start();
  if (Root.IsEntry)
    passStartupCode();
  Functions.enter(Root, nullptr, rootArguments());
  assert(Stack.depth() == 0 && Nesting == 0 && Here.BranchDepth == 0 &&
         "all frames and branches are closed at the end of a run");
  Mpi.Races.finish();
  if (Net)
    leaveWorld();
  Ended.Steps = Budget.steps();
  Ended.BudgetSpent = Budget.isSpent();
  return Ended;
}

Value Interpreter::evaluate(const ir::Node &Next) {
  if (Nesting > limits::Nesting)
    Budget.spend();
  if (!Budget.takeStep()) {
    if (Narrator *Teller = narrator(); Teller && !(Net && Net->IsCancelled))
      Teller->outOfSteps(Next, Nesting > limits::Nesting);
    Heap.Now.Live = false;
    return {};
  }
  if (!Heap.Now.Live && !Pending.leadsInto(Next))
    return {};
  llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  CauseScope Why(Heap.Algebra.Origins, {Cause::Kind::Node, &Next});
  if (Threaded.isWatching())
    Threaded.before(Next);
  Value Result = dispatch(Next);
  if (Threaded.isWatching())
    Threaded.after(Next, Result);
  if (!Result.Origin && !Next.is(NodeKind::Load))
    Result.Origin = &Next;
  return Result;
}

Value Interpreter::constant(const ir::Node &Next) {
  Value Made = Next.Ty->is(TypeKind::Pointer)
                   ? Heap.pointerAt(Next.number(), *Next.Ty)
                   : Value::integer(Next.number());
  if (Next.is(NodeKind::MpiConstant))
    Made.Named = Unit.constant(Next);
  return Made;
}

Value Interpreter::unknown(const ir::Node &Next) {
  for (const Value &Operand : evaluateAll(Next.Operands)) {
    if (Next.Ty->is(TypeKind::Pointer) || !Operand.Target)
      Heap.escape(Operand);
    // A library that is given text reads it.
    if (Operand.View && Operand.View->isByte())
      Values.dereference(Operand, Next);
  }
  Handlers.mayThrow();
  return Heap.fresh(*Next.Ty);
}

Value Interpreter::dispatch(const ir::Node &Next) {
  switch (Next.Kind) {
  case NodeKind::Integer:
  case NodeKind::MpiConstant:
    return constant(Next);
  case NodeKind::SizeOf:
    return Value::integer(Integer(Next.size()).with(FromSizeOf));
  case NodeKind::String:
    return Vars.literal(Next);
  case NodeKind::Unknown:
    return unknown(Next);
  case NodeKind::Address: {
    Value Address = Vars.addressOf(*Next.Var);
    Address.Target->AddressTaken = true;
    return Address;
  }
  case NodeKind::FunctionAddress:
    return Next.Callee
               ? Value{.Is = Value::Kind::Function, .Callee = Next.Callee}
               : Heap.fresh(*Next.Ty);
  case NodeKind::Member:
  case NodeKind::Index:
    return Values.offset(Next);
  case NodeKind::Load:
    return Values.load(Next);
  case NodeKind::Store:
  case NodeKind::Update:
    return Values.store(Next);
  case NodeKind::Binary:
    return Values.binary(Next);
  case NodeKind::Convert:
    return convert(Heap, evaluate(Next.operand(0)), *Next.operand(0).Ty,
                   *Next.Ty);
  case NodeKind::Not:
    return Value::integer(
        Heap.Algebra.isZero(truthOf(Heap, evaluate(Next.operand(0)))));
  case NodeKind::And:
  case NodeKind::Or:
    return evaluateLogical(*this, Next);
  case NodeKind::If:
    return runBranch(*this, Pending, Next);
  case NodeKind::Block: {
    if (ir::isRegion(Next)) {
      Threaded.run(Next);
      return {};
    }
    Value Last;
    for (const ir::Node *Statement : Next.Operands)
      Last = evaluate(*Statement);
    return Last;
  }
  case NodeKind::Declare:
    Vars.declare(Next);
    return {};
  case NodeKind::EndOfLife:
    Vars.endLife(Next);
    return {};
  case NodeKind::Loop: {
    llvm::SaveAndRestore Inside(Here.LoopEnteredAt, Here.nextMoment());
    Iteration.run(Next);
    return {};
  }
  case NodeKind::Try:
    Handlers.runTry(Next);
    return {};
  case NodeKind::Label:
    Pending.passLabel(Next);
    return {};
  case NodeKind::Goto:
    Pending.jump(Next.label());
    return {};
  case NodeKind::Return:
    Pending.runReturn(Next);
    return {};
  case NodeKind::Call:
    return Functions.call(Next, Next.Callee, Next.Operands);
  case NodeKind::IndirectCall: {
    // The callee may be an object that holds pointers of its own.
    Value Callee = evaluate(Next.operand(0));
    Heap.escape(Callee);
    return Functions.call(Next, Callee.Callee ? Callee.Callee : Next.Callee,
                          llvm::ArrayRef(Next.Operands).drop_front());
  }
  case NodeKind::MpiCall: {
    const mpi::Procedure *Called = Unit.procedure(Next);
    return Called ? Library.callMpi(Next, *Called)
                  : Functions.call(Next, nullptr, Next.Operands);
  }
  case NodeKind::Builtin:
    return Library.callBuiltin(Next);
  }
  llvm_unreachable("every kind of node is handled");
}

} // namespace mpitidy::engine
