// Calls of functions, builtins and MPI procedures.

#include "lib/engine/divergence/DivergentCollectives.h"
#include "lib/engine/interpreter/Interpreter.h"
#include "lib/engine/memory/Builtins.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace mpitidy::engine {

constexpr unsigned DeepestCall = 16;
/// What one call of a function that has nothing to do with MPI may cost.
constexpr std::uint64_t MostStepsAside = 3000;

bool Interpreter::canFollow(const ir::Function &Callee) const {
  // No other run checks it, and its front end has bounded its size and depth.
  if (Callee.IsSpecialization)
    return true;
  return Callee.Body && !Callee.IsOpaqueToCallers &&
         Frames.size() < DeepestCall && Ended.Steps < SummarizeFrom &&
         !Unit.TooCostly.contains(&Callee) &&
         llvm::none_of(
             Frames, [&](const Frame &Each) { return Each.Of == &Callee; });
}

Value Interpreter::enter(const ir::Function &Callee,
                         llvm::ArrayRef<Value> Arguments) {
  Frames.push_back({&Callee, ++Moment});
  unsigned FirstResource = Mpi.Lives.nextId();
  for (unsigned Index = 0; Index < Callee.ParameterCount; ++Index) {
    const ir::Variable &Parameter = *Callee.Locals[Index];
    Object &Local = objectOf(Parameter);
    Heap.begin(Local, Parameter.Ty->Size, Heap.unknownCell());
    if (Index < Arguments.size())
      Heap.store(Value::pointer(&Local), Arguments[Index], *Parameter.Ty,
                 nullptr);
  }
  Heap.DistrustsDefaults |= Callee.HasGaps;
  evaluate(*Callee.Body);
  followBackwardJumps(*Callee.Body);
  // The `return` that this path had may be among what did not compile.
  if (Heap.Now.Live && (Callee.HasGaps || Unit.unit().HasErrors))
    frame().Result = {};
  arriveAt(ReturnLabel);
  Value Result = frame().Result;
  for (Object *Local : frame().Locals) {
    if (Local) {
      Mpi.Lives.touch(*Local, ResourceFault::Kind::Expired, nullptr);
      Heap.release(*Local);
    }
  }
  frame().Locals.clear();
  if (!Callee.IsEntry)
    Mpi.Lives.findLosses(FirstResource, ResourceFault::Kind::LostInCall,
                         nullptr, Result);
  if (Frames.size() == 1 && Plan.Choices.empty() && Heap.Now.Live)
    Mpi.Lives.findUnwaited();
  Mpi.Lives.forgetPartial(FirstResource);
  Frames.pop_back();
  return Result;
}

Value Interpreter::call(const ir::Node &Site, const ir::Function *Callee,
                        llvm::ArrayRef<const ir::Node *> Operands) {
  llvm::SmallVector<Value, 8> Arguments = evaluateAll(Operands);
  if (!Heap.Now.Live)
    return {};
  bool Yields = Site.Ty->isIntegral() || Site.Ty->is(ir::TypeKind::Pointer);
  if (Callee && !Yields && Unit.RealOnly.changesOnlyReals(*Callee)) {
    if (Mpi.Lives.hasBuffersInFlight() && canFollow(*Callee)) {
      CallStack.push_back(&Site);
      probe([&] { enter(*Callee, Arguments); });
      CallStack.pop_back();
    }
    return {};
  }
  bool Follows = Callee && canFollow(*Callee);
  unsigned Named = Follows ? Callee->ParameterCount : 0;
  for (unsigned Index = Named; Index < Arguments.size(); ++Index)
    Heap.escape(Arguments[Index], Operands[Index]->Ty->PointsToConstant);
  // Variable arguments are reached in ways that the IR does not show.
  if (!Follows || Named < Arguments.size())
    Heap.forgetEscaped();
  if (!Follows) {
    mayStopUnseen();
    if (Callee && Callee->ReachesMpi)
      Ended.Reached.insert(CallStack.empty() ? &Site : CallStack.front());
    if (Unit.mayCommunicate(Callee)) {
      Mpi.Lives.passUnseen(/*MayNotReturn=*/BranchDepth > 0);
      if (Plan.Net)
        Plan.Net->passUnseen(Plan.Rank, Site, /*MaySend=*/true);
      if (Plan.Tests)
        Plan.Tests->meet(Site, Arguments, Heap.Now.Known, openBranches());
    }
    mayThrow();
    return Heap.fresh(*Site.Ty);
  }

  std::uint64_t Allowed = Ended.Steps + MostStepsAside;
  llvm::SaveAndRestore Thrift(
      SummarizeFrom,
      Callee->ReachesMpi ? SummarizeFrom : std::min(SummarizeFrom, Allowed));
  CallStack.push_back(&Site);
  Value Result = enter(*Callee, Arguments);
  CallStack.pop_back();
  if (!Callee->ReachesMpi && Ended.Steps > Allowed + MostStepsAside)
    Unit.TooCostly.insert(Callee);
  return Result.is(Value::Kind::Unknown) ? Heap.fresh(*Site.Ty) : Result;
}

Value Interpreter::builtin(const ir::Node &Site) {
  llvm::SmallVector<Value, 8> Arguments = evaluateAll(Site.Operands);
  if (!Heap.Now.Live)
    return {};
  mayThrow();
  if (Site.is(ir::Builtin::Abort) || Site.is(ir::Builtin::Exit)) {
    bool Failed = Site.is(ir::Builtin::Abort) || Arguments[0].constant() != 0;
    if (!Failed)
      Mpi.Lives.endProgram(Site);
    stop(Failed);
    return {};
  }
  for (const Value &Each : Arguments)
    noteUse(Each, Site);
  Mpi.Lives.touch(Site, Arguments);
  Events += Site.is(ir::Builtin::ListAppend);
  Value Result = runBuiltin(Heap, Site, Arguments);
  if (Plan.Net && Site.is(ir::Builtin::ParseInput))
    Plan.Net->noteInput(Plan.Rank, Result.Number.symbol());
  if (Plan.Net && Site.is(ir::Builtin::ReadInput))
    for (const Value &Each : Arguments)
      if (Each.Target && Each.View)
        Plan.Net->noteInput(Plan.Rank,
                            Heap.load(Each, *Each.View).Number.symbol());
  return Result;
}

Value Interpreter::callMpi(const ir::Node &Site) {
  const mpi::Procedure *Called = Unit.procedure(Site);
  if (!Called)
    return call(Site, nullptr, Site.Operands);

  // Checks see a pointer as it was before any casts at the call.
  llvm::SmallVector<Value, 8> Uncast;
  for (const ir::Node *Operand : Site.Operands)
    Uncast.push_back(evaluate(withoutPointerCasts(*Operand)));
  if (!Heap.Now.Live)
    return {};

  mayThrow();
  Ended.Reached.insert(CallStack.empty() ? &Site : CallStack.front());
  ++Events;
  ++MpiCalls;
  ++Moment;
  CallContext Context = context();
  Context.IsPolled = Polling.first == &Site;
  // The first call stands for them all; how many there are stays unknown.
  if (Context.IsPolled && std::exchange(Polling.second, true)) {
    unsigned Flag = *Called->find(mpi::Role::Flag);
    Heap.forget(Uncast[Flag], Site.operand(Flag).Ty->Element->Size);
    return Value::integer(0);
  }
  MpiCall Resolved(Heap, Mpi, Site, *Called, Uncast, Context);
  Soundness Judged = Watcher.onCall(Resolved);
  if (Plan.Tests)
    Plan.Tests->meet(Resolved, openBranches(), enclosingBranches());
  for (const Footprint &Each : Resolved.footprints())
    if (Each.Matters == Significance::Sure)
      noteUse(Each.Buffer->Holds, Site);
  if (Called->Does == mpi::Effect::Abort) {
    stop(/*Failed=*/true);
    return {};
  }
  Value Result = Mpi.perform(Resolved, Judged);
  // Another rank has found that the program rejects this world.
  Ended.BudgetSpent |= Plan.Net && Plan.Net->IsCancelled;
  return Result;
}

} // namespace mpitidy::engine
