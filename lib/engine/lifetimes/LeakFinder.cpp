#include "lib/engine/lifetimes/LeakFinder.h"

namespace mpitidy::engine {

using mpi::HandleKind;

/// Whether the program has yet to free or complete the resource.
bool LeakFinder::isOutstanding(const Resource &Of) const {
  Status Now = Of.IsOwned ? Table.status(Of) : Status();
  return !Now.is(Stage::Unknown) && !hasEnded(Now);
}

/// Whether any live object holds a copy of its handle.
bool LeakFinder::isReachable(const Resource &Of) const {
  return llvm::any_of(Of.Names,
                      [&](const Symbol *Name) { return Heap.holds(*Name); });
}

void LeakFinder::checkOverwritten(const MpiCall &Made, const Resource &Old) {
  // Losing one handle does no harm, unless MPI must be told of its end. A
  // handle that is lost again and again is reported in its loop or function.
  Status Was = Table.status(Old);
  bool MustEnd = Old.Kind == HandleKind::Window ||
                 Old.Kind == HandleKind::File ||
                 (Was.is(Stage::Active) && !Was.ActiveAmong);
  if (MustEnd && isOutstanding(Old) && !isReachable(Old))
    Faults.report(ResourceFault::Kind::Overwritten, Old, &Made.Site);
}

Doubt LeakFinder::doubtAboutLeak(const Resource &Of) const {
  // A resource that a summarised loop makes keeps a status only on the paths
  // that return early.
  if (Table.status(Of).IsPartial && Of.WasEnded)
    return Doubt::MayBeErrorPath;
  // A rank that has no use for a new communicator may be no member of it.
  if (Of.Kind == HandleKind::Comm && Of.MayBeNull && Plan.Processes != 0 &&
      !Of.Names.empty() && !Of.Names.front()->WasRead)
    return Doubt::UnknownCondition;
  if (Of.Kind != HandleKind::Request && !Of.Names.empty() &&
      !Of.Names.front()->WasRead &&
      Unit.isAround(*Plan.Root, link::Trait::NamesErrorsReturn))
    return Doubt::MayBeMeantToFail;
  return Doubt::None;
}

void LeakFinder::findUnreachable(unsigned FirstId, ResourceFault::Kind How,
                                 const ir::Node *At, const Value &Kept) {
  assert(FirstId > LibraryId && FirstId <= Table.nextId() &&
         "the id comes from `nextId`");
  if (FirstId == Table.nextId() || !Heap.Now.Live)
    return;
  Table.traceLosses(At);
  ResourceStates Before = Table.snapshot();
  for (unsigned Id : llvm::make_first_range(llvm::make_range(
           Before.entries().lower_bound(FirstId), Before.entries().end()))) {
    const Resource &Each = Table[Id];
    if (!isOutstanding(Each) || Table.find(Kept) == &Each || isReachable(Each))
      continue;
    Faults.report(How, Each, At, /*InFlight=*/nullptr, doubtAboutLeak(Each));
  }
}

void LeakFinder::findUnfinished(const MpiCall &Finalize) {
  ResourceStates Before = Table.snapshot();
  for (unsigned Id : llvm::make_first_range(Before.entries())) {
    const Resource &Each = Table[Id];
    if (!isOutstanding(Each))
      continue;
    if (Each.MayBeOfSession) {
      Table.Log.note(Each, &Finalize.Site,
                     "may outlive MPI_Finalize: it may belong to a session");
      continue;
    }
    Status Now = Table.status(Each);
    const Epochs &Open = Now.Open;
    if (Now.is(Stage::Active) || Open.Issued == true || Open.Started == true ||
        Open.Posted == true || Open.isPassive(nullptr, Heap.Now.Known) == true)
      Faults.report(ResourceFault::Kind::Outlived, Each, &Finalize.Site);
    else if (Each.wasWaitedWhileInactive())
      Faults.report(ResourceFault::Kind::NeverStarted, Each, Each.WaitedBy);
  }
}

/// Returns null if nothing can have completed the request, or can do so later.
const char *LeakFinder::whyMayBeCompleted(const Resource &Request,
                                          bool HasEndedAny) const {
  const Object *Home = Request.Home;
  if (HasEndedAny)
    return "some wait, test or free in this run may have been for it";
  if (Request.MadeAt.size() > 1)
    return "a callee starts it";
  if (!Home)
    return "it is stored in unknown memory, or started on a path that fails";
  if (Home->IsShared || Home->Escaped || Heap.isAlive(*Home))
    return "code out of view may reach the memory that holds it";
  if (Home->WasRead)
    return "the program reads the memory that holds it";
  if (Unit.isUnreliable(*Plan.Root))
    return "a compile error may have hidden its wait";
  return nullptr;
}

void LeakFinder::findUnreadRequests(bool HasEndedAny) {
  if (Faults.hasReportedRequest())
    return;
  for (const Resource &Each : Table.all()) {
    if (Each.Kind != HandleKind::Request || !Each.IsOwned ||
        Each.isPersistent())
      continue;
    const char *Why = whyMayBeCompleted(Each, HasEndedAny);
    if (!Why) {
      Faults.reportNeverCompleted(Each);
      return;
    }
    if (!Each.WasEnded)
      Table.Log.note(Each, nullptr,
                     llvm::Twine("is never seen to complete, but this is not "
                                 "reported: ") +
                         Why);
  }
}

void LeakFinder::abandonSince(unsigned Moment) {
  for (const auto &[Id, Now] : Heap.Now.Resources.entries())
    if (Now.is(Stage::Active) && Now.Since > Moment)
      Table[Id].Home = nullptr;
}

bool LeakFinder::leavesWork(unsigned Moment, unsigned FirstId) const {
  return llvm::any_of(Heap.Now.Resources.entries(), [&](const auto &Entry) {
    const auto &[Id, Now] = Entry;
    if (Now.Since < Moment || Now.is(Stage::Unknown))
      return false;
    if (Id >= FirstId)
      return Now.HoldsBuffers || isOutstanding(Table[Id]);
    return !Now.is(Stage::Inactive) && !Now.is(Stage::Completed);
  });
}

} // namespace mpitidy::engine
