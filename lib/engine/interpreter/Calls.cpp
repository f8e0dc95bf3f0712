#include "lib/engine/interpreter/Calls.h"

#include "lib/engine/threads/ThreadTracker.h"
#include "lib/link/summary/Accesses.h"

namespace mpitidy::engine {

/// A function this light costs less to follow than to step over, so even a run
/// that is short of steps follows it.
constexpr std::uint32_t GetterWeight = 12;

bool isRunWhole(const ir::Function &Root, const link::Linker &Link) {
  return Root.IsEntry &&
         Link.effectsOf(&Root).Weight <= limits::WholeProgramWeight;
}

bool Calls::isInOtherUnit(const ir::Function &Callee) const {
  return !RunsWhole && Callee.Unit != Run.Plan.Root->Unit;
}

bool Calls::isWorthFollowing(const ir::Function &Callee) const {
  const link::Effects &Does = Run.Unit.Link.effectsOf(&Callee);
  if (!Does.has(link::Trait::Communicates) && !Callee.ReachesMpi &&
      Does.OwnCost > limits::CostliestCallee)
    return false;
  // The summary of the loop would lose what a long callee computes.
  if (Run.SummarizesComputation && !Does.has(link::Trait::Communicates) &&
      Does.Weight > limits::LightHelperWeight && !Run.Mpi.watchesMemory() &&
      !Run.Threads.isAwake())
    return false;
  const std::uint64_t Now = Run.Budget.steps();
  if (!isInOtherUnit(Callee) &&
      (Run.Plan.Root->IsEntry || InCallees.until(Now) <= limits::CalleeSteps))
    return true;
  if (isInOtherUnit(Callee) && Elsewhere.until(Now) > limits::OtherUnitSteps)
    return false;
  return Does.Weight <= (Does.has(link::Trait::CallsMpi)
                             ? limits::LightMpiCallWeight
                             : limits::LightHelperWeight);
}

/// Why a call of the function cannot be followed here; empty if it can.
std::optional<Cause::Kind> Calls::obstacleTo(const ir::Function *Callee) const {
  // No other run checks it, and its front end has bounded its size and depth.
  if (Callee && Callee->IsSpecialization && Run.Unit.load(*Callee))
    return std::nullopt;
  if (!Callee || !Callee->IsDefined)
    return Cause::Kind::NoBody;
  if (Run.Stack.contains(*Callee))
    return Cause::Kind::Recursion;
  if (Run.Stack.depth() >= limits::CallDepth)
    return Cause::Kind::Depth;
  if (!isWorthFollowing(*Callee))
    return Cause::Kind::Cost;
  if (Run.Budget.stepsToSpare() <= 0 &&
      Run.Unit.Link.effectsOf(Callee).Weight > GetterWeight)
    return Cause::Kind::Budget;
  if (!Run.Unit.load(*Callee))
    return Cause::Kind::NoBody;
  if (Callee->IsOpaqueToCallers)
    return Cause::Kind::OpaqueBody;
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
  const Arm AroundCall = Heap.Now.Taken;
  Run.evaluate(*Callee.Body);
  Pending.followBackwardJumps(*Callee.Body);
  assert(&Own == &Run.Stack.top() &&
         "the body has popped the frames it pushed");
  // The `return` that this path had may be among what did not compile.
  if (Heap.Now.Live && (Callee.HasGaps || Run.Unit.unit().HasErrors))
    Own.Result = {};
  Pending.arriveAt(PendingJump::ReturnLabel);
  Heap.Now.Taken = AroundCall;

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
  const bool LeavesUnit =
      isInOtherUnit(Callee) && Elsewhere.start(Run.Budget.steps());
  const bool LeavesRoot = InCallees.start(Run.Budget.steps());
  Value Result;
  auto Enter = [&] { Result = enter(Callee, &Site, Arguments); };
  if (Callee.ReachesMpi)
    Enter();
  else
    Run.Budget.ration(limits::NonMpiCallSteps, Enter);
  if (LeavesUnit)
    Elsewhere.stop(Run.Budget.steps());
  if (LeavesRoot)
    InCallees.stop(Run.Budget.steps());
  return Result.is(Value::Kind::Unknown) ? Heap.fresh(*Site.Ty) : Result;
}

void Calls::applyEffects(const ir::Node &Site, const link::Effects &Does,
                         llvm::ArrayRef<PassedValue> Arguments) {
  Run.Budget.chargeForState(Heap.Now.Objects.size());
  Vars.noteWritten(Does.Writes);
  forgetChangedBy(Heap, Does, Arguments, Site.Ty->is(ir::TypeKind::Pointer),
                  Run.Unit.Fields);
}

/// Whether a library that is given the value can take part in the program's
/// messages.
static bool joinsMessages(const ir::Node &Operand, const Value &Given) {
  return withoutArrays(link::targetOf(Operand)).is(ir::TypeKind::Handle) ||
         Given.Named || Given.Callee;
}

static bool dependsOnJoin(const Integer &Number, unsigned Depth) {
  return Depth < limits::SymbolDepth &&
         llvm::any_of(
             Number.terms(),
             [&](const Term &Each) {
               return llvm::any_of(Each.factors(), [&](const Symbol *Factor) {
                 return Factor->Chosen ||
                        dependsOnJoin(Factor->Left, Depth + 1);
               });
             });
}

Value Calls::stepOver(const ir::Node &Site, const ir::Function *Callee,
                      llvm::ArrayRef<const ir::Node *> Operands,
                      llvm::ArrayRef<Value> Arguments, Cause::Kind Obstacle) {
  CauseScope Why(Heap.Algebra.Origins, Obstacle);
  const link::Effects &Does = Run.Unit.Link.effectsOf(Callee);
  const bool IsLibrary =
      Does.has(link::Trait::CallsLibrary) && !(Callee && Callee->IsInert);
  bool IsUnseen = Does.has(link::Trait::CallsUnknown);
  llvm::SmallVector<PassedValue, 8> Passed;
  for (auto [Operand, Given] : llvm::zip_equal(Operands, Arguments)) {
    Passed.push_back({Given, Operand->Ty->PointsToConstant});
    IsUnseen |= IsLibrary && !Callee->IsDefined &&
                (joinsMessages(*Operand, Given) ||
                 Run.Mpi.kindOf(Given) != mpi::HandleKind::None);
  }
  Run.Mpi.Races.passCall(Site, Does, Arguments);
  applyEffects(Site, Does, Passed);
  if (Does.has(link::Trait::MayExit)) {
    Run.Here.mayStopUnseen();
    Run.Here.noteStop(Heap.Now.Known,
                      llvm::any_of(Arguments, [](const Value &Each) {
                        return dependsOnJoin(Each.number(), 0);
                      }));
  }
  if (Callee && Callee->ReachesMpi)
    Run.Ended.Reached.insert(Run.Stack.siteInRoot(Site));
  const bool MayCommunicate = IsUnseen || Does.has(link::Trait::Communicates);
  if (MayCommunicate || IsLibrary)
    Run.Mpi.Lives.passUnseen(
        IsUnseen || IsLibrary ||
            Does.has(link::Trait::Initializes | link::Trait::Finalizes),
        /*MayNotReturn=*/Run.Here.BranchDepth > 0);
  if (MayCommunicate) {
    if (Narrator *Teller = Run.narrator())
      Teller->unfollowedCall(Site, Obstacle);
    if (Run.Net)
      Run.Net->passUnseen(Run.Plan.Rank, Site, /*MaySend=*/true);
  }
  Handlers.mayThrow();
  if (Does.NeverReturns) {
    Pending.stop(Site, /*Failed=*/true);
    return {};
  }
  return Heap.fresh(*Site.Ty);
}

void Calls::passThread(const ir::Node &Site, const ir::Function *Callee,
                       llvm::ArrayRef<Value> Arguments) {
  const link::Effects &Does = Run.Unit.Link.effectsOf(Callee);
  llvm::SmallVector<PassedValue, 8> Passed;
  for (const Value &Each : Arguments)
    Passed.push_back({Each});
  applyEffects(Site, Does, Passed);
  if (Callee && Callee->ReachesMpi)
    Run.Ended.Reached.insert(Run.Stack.siteInRoot(Site));
  if (!Does.mayCommunicate())
    return;
  Run.Mpi.Lives.passUnseen(Does.has(link::Trait::CallsUnknown |
                                    link::Trait::Initializes |
                                    link::Trait::Finalizes),
                           /*MayNotReturn=*/false);
  if (Run.Net)
    Run.Net->passUnseen(Run.Plan.Rank, Site, /*MaySend=*/true);
}

Value Calls::call(const ir::Node &Site, const ir::Function *Callee,
                  llvm::ArrayRef<const ir::Node *> Operands) {
  llvm::SmallVector<Value, 8> Arguments = Run.evaluateAll(Operands);
  if (!Heap.Now.Live)
    return {};
  bool Yields = Site.Ty->isIntegral() || Site.Ty->is(ir::TypeKind::Pointer);
  if (!Yields && Run.Unit.Link.effectsOf(Callee).changesOnlyReals()) {
    bool WasSeen = false;
    // However long a kernel is, it may touch a buffer that is in flight.
    if (Run.Mpi.watchesMemory() && Run.Unit.load(*Callee) &&
        !Run.Stack.contains(*Callee) && Run.Stack.depth() < limits::CallDepth &&
        Run.Budget.stepsToSpare() > 0)
      Run.probe([&] {
        enter(*Callee, &Site, Arguments);
        WasSeen = !Run.Budget.isSpent();
      });
    if (const link::Effects &Does = Run.Unit.Link.effectsOf(Callee);
        !WasSeen &&
        (Does.has(link::Trait::UsesThreads) || Run.Mpi.Races.watchesMemory()))
      Run.Mpi.Races.passCall(Site, Does, Arguments);
    return {};
  }
  if (std::optional<Cause::Kind> Obstacle = obstacleTo(Callee))
    return stepOver(Site, Callee, Operands, Arguments, *Obstacle);
  // Variable arguments are reached in ways that the IR does not show.
  for (unsigned Index = Callee->ParameterCount; Index < Arguments.size();
       ++Index) {
    CauseScope Why(Heap.Algebra.Origins, Cause::Kind::VariableArguments);
    const bool IsConstant = Operands[Index]->Ty->PointsToConstant;
    Heap.escape(Arguments[Index], IsConstant);
    if (Object *Target = Arguments[Index].Target;
        Target && !IsConstant && !Target->IsConstant)
      Heap.forget(Arguments[Index]);
  }
  return follow(Site, *Callee, Arguments);
}

} // namespace mpitidy::engine
