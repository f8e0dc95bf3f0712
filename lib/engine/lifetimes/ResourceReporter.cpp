#include "lib/engine/lifetimes/ResourceReporter.h"

namespace mpitidy::engine {

using Kind = ResourceFault::Kind;

bool ResourceReporter::report(Kind How, const Resource &Of, const ir::Node *At,
                              const InFlightBuffer *InFlight, Doubt Doubted) {
  assert((InFlight != nullptr) == (How <= Kind::Expired) &&
         "exactly the faults of memory name a buffer");
  assert((At || How == Kind::Expired || How == Kind::LostInCall) &&
         "only the end of a function has no node");
  Status Was = Table.status(Of);
  // The partner may be `MPI_PROC_NULL`. An early return may leave only the
  // ranks for which it is, and only those may write boundary values into a
  // halo.
  bool MayBeIdle = InFlight && Heap.Now.Known.range(InFlight->Partner).Low < 0;
  Was.IsPartial |= MayBeIdle && InFlight->IsWritten && How == Kind::Written &&
                   !At->is(ir::NodeKind::MpiCall);
  if (Doubted == Doubt::None &&
      !Here.followsFrom(Was, /*PastReturns=*/!MayBeIdle && !Was.IsPartial))
    Doubted = Doubt::UnknownCondition;
  if (!Watcher.onResourceFault(
          {How, Of, Was, At, InFlight, Plan, Here.context(), Doubted}))
    return false;

  for (const Symbol *Name : Of.Names)
    Name->Escaped = true;
  HasReportedRequest |= Of.Kind == mpi::HandleKind::Request;
  Table.Log.noteLoss(Of, At, "a fault was found with it");
  // One missing wait leaves several operations open. It gets one warning.
  if (Was.is(Stage::Active))
    Table.forgetAll(Of.Kind, At,
                    "a fault was found with another operation, and may have "
                    "the same cause");
  else
    Table.update(Of, {});
  return true;
}

void ResourceReporter::reportNeverCompleted(const Resource &Request) {
  Watcher.onResourceFault({Kind::LostInCall,
                           Request,
                           {Stage::Active, &Request.site()},
                           nullptr,
                           nullptr,
                           Plan,
                           Here.context()});
}

} // namespace mpitidy::engine
