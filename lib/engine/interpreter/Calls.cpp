#include "lib/engine/interpreter/Calls.h"

namespace mpitidy::engine {

/// Why a call of the function cannot be followed here; empty if it can.
std::optional<Cause::Kind> Calls::obstacleTo(const ir::Function *Callee) const {
  // No other run checks it, and its front end has bounded its size and depth.
  if (Callee && Callee->IsSpecialization)
    return std::nullopt;
  if (!Callee || !Callee->Body)
    return Cause::Kind::NoBody;
  if (Callee->IsOpaqueToCallers)
    return Cause::Kind::OpaqueBody;
  if (Run.Stack.contains(*Callee))
    return Cause::Kind::Recursion;
  if (Run.Stack.depth() >= limits::CallDepth)
    return Cause::Kind::Depth;
  if (Run.Plan.TooCostly && Run.Plan.TooCostly->contains(Callee))
    return Cause::Kind::Cost;
  if (Run.Budget.stepsToSpare() <= 0)
    return Cause::Kind::Budget;
  return std::nullopt;
}

Value Calls::enter(const ir::Function &Callee, const ir::Node *Site,
                   llvm::ArrayRef<Value> Arguments) {
  Run.Stack.push(&Callee, Site, Run.Here.nextMoment());
  Frame &Own = Run.Stack.top();
  unsigned FirstResource = Run.Mpi.Lives.nextId();
  for (unsigned Index = 0; Index < Callee.ParameterCount; ++Index) {
    const ir::Variable &Parameter = *Callee.Locals[Index];
    Object &Local = Vars.objectOf(Parameter);
    Heap.begin(Local, Parameter.Ty->Size, Heap.unknownCell());
    if (Index < Arguments.size())
      Heap.store(Value::pointer(&Local), Arguments[Index], *Parameter.Ty,
                 nullptr);
  }
  Heap.DistrustsDefaults |= Callee.HasGaps;
  Run.evaluate(*Callee.Body);
  Pending.followBackwardJumps(*Callee.Body);
  assert(&Own == &Run.Stack.top() &&
         "the body has popped the frames it pushed");
  // The `return` that this path had may be among what did not compile.
  if (Heap.Now.Live && (Callee.HasGaps || Run.Unit.unit().HasErrors))
    Own.Result = {};
  Pending.arriveAt(PendingJump::ReturnLabel);

  Value Result = Own.Result;
  for (Object *Local : Own.Locals) {
    if (Local) {
      Run.Mpi.Lives.touch(*Local, ResourceFault::Kind::Expired, nullptr);
      Heap.release(*Local);
    }
  }
  Own.Locals.clear();
  if (!Callee.IsEntry)
    Run.Mpi.Lives.findLosses(FirstResource, ResourceFault::Kind::LostInCall,
                             nullptr, Result);
  if (!Site && Run.Plan.Choices.empty() && Heap.Now.Live)
    Run.Mpi.Lives.findUnwaited();
  Run.Mpi.Lives.forgetPartial(FirstResource);
  Run.Stack.pop(Site);
  return Result;
}

Value Calls::follow(const ir::Node &Site, const ir::Function &Callee,
                    llvm::ArrayRef<Value> Arguments) {
  // Variable arguments are reached in ways that the IR does not show.
  if (Callee.ParameterCount < Arguments.size()) {
    CauseScope Why(Heap.Algebra.Origins, Cause::Kind::VariableArguments);
    Heap.forgetEscaped();
  }
  Value Result;
  auto Enter = [&] { Result = enter(Callee, &Site, Arguments); };
  if (Callee.ReachesMpi) {
    Enter();
  } else {
    std::uint64_t Before = Run.Budget.steps();
    Run.Budget.ration(limits::NonMpiCallSteps, Enter);
    if (Run.Plan.TooCostly &&
        Run.Budget.steps() - Before > 2 * limits::NonMpiCallSteps)
      Run.Plan.TooCostly->insert(&Callee);
  }
  return Result.is(Value::Kind::Unknown) ? Heap.fresh(*Site.Ty) : Result;
}

Value Calls::stepOver(const ir::Node &Site, const ir::Function *Callee,
                      llvm::ArrayRef<Value> Arguments, Cause::Kind Obstacle) {
  CauseScope Why(Heap.Algebra.Origins, Obstacle);
  Heap.forgetEscaped();
  Run.Here.mayStopUnseen();
  if (Callee && Callee->ReachesMpi)
    Run.Ended.Reached.insert(Run.Stack.siteInRoot(Site));
  if (Run.Unit.mayCommunicate(Callee)) {
    if (Narrator *Teller = Run.narrator())
      Teller->unfollowedCall(Site, Obstacle);
    Run.Mpi.Lives.passUnseen(/*MayNotReturn=*/Run.Here.BranchDepth > 0);
    if (Run.Net)
      Run.Net->passUnseen(Run.Plan.Rank, Site, /*MaySend=*/true);
    if (Run.Divergence)
      Run.Divergence->meet(Site, Arguments, Heap.Now.Known,
                           Run.Stack.openBranches());
  }
  Handlers.mayThrow();
  return Heap.fresh(*Site.Ty);
}

Value Calls::call(const ir::Node &Site, const ir::Function *Callee,
                  llvm::ArrayRef<const ir::Node *> Operands) {
  llvm::SmallVector<Value, 8> Arguments = Run.evaluateAll(Operands);
  if (!Heap.Now.Live)
    return {};
  std::optional<Cause::Kind> Obstacle = obstacleTo(Callee);
  bool Yields = Site.Ty->isIntegral() || Site.Ty->is(ir::TypeKind::Pointer);
  if (Callee && !Yields && Run.Unit.RealOnly.changesOnlyReals(*Callee)) {
    if (Run.Mpi.Lives.hasBuffersInFlight() && !Obstacle)
      Run.probe([&] { enter(*Callee, &Site, Arguments); });
    return {};
  }
  unsigned Followed = Obstacle ? 0 : Callee->ParameterCount;
  for (unsigned Index = Followed; Index < Arguments.size(); ++Index) {
    CauseScope Why(Heap.Algebra.Origins,
                   Obstacle.value_or(Cause::Kind::VariableArguments));
    Heap.escape(Arguments[Index], Operands[Index]->Ty->PointsToConstant);
  }
  return Obstacle ? stepOver(Site, Callee, Arguments, *Obstacle)
                  : follow(Site, *Callee, Arguments);
}

} // namespace mpitidy::engine
