// Resources that the program can no longer free or complete.

#include "lib/engine/lifetimes/Lifetimes.h"

namespace mpitidy::engine {

using mpi::HandleKind;

/// Returns whether the mishap is certain and was of interest.
bool Lifetimes::report(ResourceFault::Kind How, const Resource &Of,
                       const ir::Node *At, const InFlightBuffer *InFlight) {
  Status Was = status(Of);
  // An early return may be what leaves only the ranks whose partner is null.
  bool MayBeIdle = InFlight && Heap.Now.Known.range(InFlight->Partner).Low < 0;
  // So may a loop that gives a halo its boundary values.
  Was.IsPartial |= MayBeIdle && InFlight->IsWritten &&
                   How == ResourceFault::Kind::Written &&
                   !At->is(ir::NodeKind::MpiCall);
  if (!Here.followsFrom(Was, /*PastReturns=*/!MayBeIdle && !Was.IsPartial) ||
      !Watcher.onResourceFault(
          {How, Of, Was, At, InFlight, Plan, Here.context()}))
    return false;
  // One missing wait leaves several operations open, and each does more harm.
  for (const Symbol *Name : Of.Names)
    Name->Escaped = true;
  HandledRequests |= Of.Kind == HandleKind::Request;
  if (Was.is(Stage::Active))
    forget(Of.Kind);
  else
    update(Of, {});
  return true;
}

/// Whether the program has yet to free or complete it.
bool Lifetimes::isOutstanding(const Resource &Of) const {
  Status Now = Of.IsOwned ? status(Of) : Status();
  return !Now.is(Stage::Unknown) && !Now.is(Stage::Completed) &&
         !Now.is(Stage::Freed);
}

bool Lifetimes::isHeld(const Resource &Of) const {
  return llvm::any_of(Of.Names,
                      [&](const Symbol *Name) { return Heap.holds(*Name); });
}

void Lifetimes::noteOverwriting(const MpiCall &Made, const Resource &Old) {
  // A handle that is lost once does no harm, unless MPI needs to hear of its
  // end. Those that are lost again and again are found in their loop or call.
  bool MustEnd = Old.Kind == HandleKind::Window ||
                 Old.Kind == HandleKind::File ||
                 (status(Old).is(Stage::Active) && !status(Old).ActiveAmong);
  if (MustEnd && isOutstanding(Old) && !isHeld(Old))
    report(ResourceFault::Kind::Overwritten, Old, &Made.Site);
}

bool Lifetimes::mayBeLeftByError(const Resource &Of) const {
  // Of what a loop's summary makes, only an early return keeps a status.
  if (status(Of).IsPartial && Of.WasEnded)
    return true;
  // A call whose handle is never looked at may be meant to fail.
  return Of.Kind != HandleKind::Request && !Of.Names.empty() &&
         !Of.Names.front()->WasRead &&
         Unit.valueOf(mpi::Meaning::ErrorsReturn, HandleKind::Errhandler);
}

void Lifetimes::findLosses(unsigned FirstId, ResourceFault::Kind How,
                           const ir::Node *At, const Value &Kept) {
  if (FirstId == nextId() || !Heap.Now.Live)
    return;
  ResourceStates Before = Heap.Now.Resources;
  for (unsigned Id : llvm::make_first_range(llvm::make_range(
           Before.entries().lower_bound(FirstId), Before.entries().end())))
    if (isOutstanding(All[Id]) && find(Kept) != &All[Id] && !isHeld(All[Id]) &&
        !mayBeLeftByError(All[Id]))
      report(How, All[Id], At);
}

void Lifetimes::forgetPartial(unsigned FirstId) {
  ResourceStates Before = Heap.Now.Resources;
  for (const auto &[Id, Was] : llvm::make_range(
           Before.entries().lower_bound(FirstId), Before.entries().end()))
    if (Was.IsPartial)
      update(All[Id], {});
}

bool Lifetimes::leavesWork(unsigned Moment, unsigned FirstId) const {
  return llvm::any_of(Heap.Now.Resources.entries(), [&](const auto &Entry) {
    const auto &[Id, Now] = Entry;
    if (Now.Since < Moment || Now.is(Stage::Unknown))
      return false;
    if (Id >= FirstId)
      return Now.HoldsBuffers || isOutstanding(All[Id]);
    return !Now.is(Stage::Inactive) && !Now.is(Stage::Completed);
  });
}

void Lifetimes::findOutliving(const MpiCall &Finalize) {
  ResourceStates Before = Heap.Now.Resources;
  for (unsigned Id : llvm::make_first_range(Before.entries())) {
    const Resource &Each = All[Id];
    if (!isOutstanding(Each) || Each.MayBeOfSession)
      continue;
    Status Now = status(Each);
    const Epochs &Open = Now.Open;
    if (Now.is(Stage::Active) || Open.Issued == true || Open.Started == true ||
        Open.Posted == true || Open.isPassive(nullptr, Heap.Now.Known) == true)
      report(ResourceFault::Kind::Outlived, Each, &Finalize.Site);
    else if (Each.wasAwaitedInVain())
      report(ResourceFault::Kind::NeverStarted, Each, Each.WaitedBy);
  }
}

void Lifetimes::endProgram(const ir::Node &At) {
  Status Now = status(library());
  if (Heap.Now.Live && Now.is(Stage::Usable) && !Now.MayHaveEnded &&
      !Unit.mayFinalizeAtExit())
    report(ResourceFault::Kind::Outlived, library(), &At);
}

void Lifetimes::abandonSince(unsigned Moment) {
  for (const auto &[Id, Now] : Heap.Now.Resources.entries())
    if (Now.is(Stage::Active) && Now.Since > Moment)
      All[Id].Home = nullptr;
}

void Lifetimes::findUnwaited() {
  for (const Resource &Each : All) {
    const Object *Home = Each.Home;
    if (Each.Kind == HandleKind::Request && Each.IsOwned &&
        !Each.isPersistent() && Each.MadeAt.size() == 1 && Home &&
        !Home->IsShared && !Home->Escaped && !Home->WasRead &&
        !Heap.isAlive(*Home) && !Unit.isUnreliable(*Plan.Root) &&
        !HandledRequests) {
      Watcher.onResourceFault({ResourceFault::Kind::LostInCall,
                               Each,
                               {Stage::Active, &Each.site()},
                               nullptr,
                               nullptr,
                               Plan,
                               Here.context()});
      return;
    }
  }
}

} // namespace mpitidy::engine
