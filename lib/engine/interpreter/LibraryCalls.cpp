#include "lib/engine/interpreter/LibraryCalls.h"

#include "lib/engine/memory/Builtins.h"
#include "lib/engine/threads/ThreadTracker.h"

namespace mpitidy::engine {

Value LibraryCalls::callBuiltin(const ir::Node &Site) {
  llvm::SmallVector<Value, 8> Arguments = Run.evaluateAll(Site.Operands);
  if (!Heap.Now.Live)
    return {};
  Handlers.mayThrow();
  if (Site.is(ir::Builtin::Abort) || Site.is(ir::Builtin::Exit)) {
    bool Failed = Site.is(ir::Builtin::Abort) || Arguments[0].constant() != 0;
    if (!Failed)
      Run.Mpi.Lives.endProgram(Site);
    Exits.stop(Site, Failed);
    return {};
  }
  for (const Value &Each : Arguments)
    Values.dereference(Each, Site);
  if (Site.is(ir::Builtin::ListData) || Site.is(ir::Builtin::ListSize))
    Values.refineList(Site, Arguments[0]);
  Run.Mpi.Lives.touch(Site, Arguments);
  if (std::optional<Value> Result = Run.Mpi.Races.perform(Site, Arguments))
    return *Result;
  Run.UsefulEffects += Site.is(ir::Builtin::ListAppend);
  Value Result = runBuiltin(Heap, Site, Arguments);
  if (Run.Net && Site.is(ir::Builtin::ParseInput))
    Run.Net->noteInput(Run.Plan.Rank, Result.Number.symbol());
  if (Run.Net && Site.is(ir::Builtin::ReadInput))
    for (const Value &Each : Arguments)
      if (Each.Target && Each.View)
        Run.Net->noteInput(Run.Plan.Rank,
                           Heap.load(Each, *Each.View).Number.symbol());
  return Result;
}

Value LibraryCalls::callMpi(const ir::Node &Site,
                            const mpi::Procedure &Called) {
  // Checks see a pointer as it was before any casts at the call.
  llvm::SmallVector<Value, 8> Uncast;
  for (const ir::Node *Operand : Site.Operands)
    Uncast.push_back(Run.evaluate(withoutPointerCasts(*Operand)));
  if (!Heap.Now.Live)
    return {};

  Handlers.mayThrow();
  Run.Ended.Reached.insert(Run.Stack.siteInRoot(Site));
  ++Run.UsefulEffects;
  ++Run.MpiCalls;
  Run.Here.nextMoment();
  CallContext Context = Run.Here.context();
  if (!Run.Threads.areExchangesInOrder() && isExchange(Called))
    Context.IsDefinite = false;
  Context.IsPolled = Iteration.polls(Site);
  // The first poll stands for them all, and their number stays unknown.
  if (Context.IsPolled && !Iteration.beginPoll()) {
    unsigned Flag = *Called.find(mpi::Role::Flag);
    Heap.forget(Uncast[Flag], Site.operand(Flag).Ty->Element->Size);
    return Value::integer(0);
  }
  MpiCall Resolved(Heap, Run.Mpi, Site, Called, Uncast, Context);
  if (Narrator *Teller = Run.narrator())
    Teller->mpiCall(Resolved);
  // A thread may run long after its start, when memory holds other values.
  const bool IsChecked = !Run.Threads.isInThread();
  CallValidity Judged =
      IsChecked ? Run.Watcher.onCall(Resolved) : CallValidity::Valid;
  if (IsChecked && Judged == CallValidity::Valid)
    Variants.show(Resolved, Run.Stack.openBranches(), Run.Here.stops());
  for (const Footprint &Each : Resolved.footprints())
    if (Each.Matters == Significance::Sure)
      Values.dereference(Each.Buffer->Holds, Site);
  if (Called.Does == mpi::Effect::Abort) {
    Exits.stop(Site, /*Failed=*/true);
    return {};
  }
  Value Result = Run.Mpi.perform(Resolved, Judged);
  Variants.inherit(Resolved);
  // Other threads may complete or free what this one has made.
  if (!IsChecked)
    Run.Mpi.Lives.forget();
  else if (Run.Threads.isRepeatedByTeam())
    Run.Mpi.Lives.arrays().forget();
  // Another rank has found that the program rejects this process count.
  if (Run.Net && Run.Net->IsCancelled)
    Run.Budget.spend();
  return Result;
}

} // namespace mpitidy::engine
