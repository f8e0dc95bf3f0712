// The synchronisation of windows, and the transfers that it completes.

#include "lib/engine/lifetimes/Lifetimes.h"

namespace mpitidy::engine {

using mpi::Effect;
using mpi::HandleKind;
using mpi::Role;

static void lock(Epochs &Open, const Integer *Target) {
  // No other kind of access epoch can be open beside it.
  Open.Fenced = Open.Issued = Open.Started = false;
  Open.LockedAll = !Target;
  Open.Unlocked.clear();
  if (Target)
    Open.Locked.push_back(*Target);
  else
    Open.MayHoldOthers = false;
}

static void unlock(Epochs &Open, const Integer *Target,
                   const Constraints &Known) {
  Open.Fenced = Open.Issued = Open.Started = Open.LockedAll = false;
  if (!Target) {
    Open.MayHoldOthers = false;
    Open.Locked.clear();
    return;
  }
  bool IsAmongThem = llvm::is_contained(Open.Locked, *Target);
  llvm::erase_if(Open.Locked, [&](const Integer &Each) {
    if (IsAmongThem)
      return Each == *Target;
    std::optional<bool> Differs = Known.decide(Each - *Target);
    Open.MayHoldOthers |= !Differs;
    return Differs != true;
  });
  if (Open.MayHoldOthers)
    Open.Unlocked.assign({*Target});
}

/// Ends the transfers to a target, or to all if that is null.
void Lifetimes::settle(const Resource &Window, const Integer *Target) {
  ResourceStates Before = Heap.Now.Resources;
  for (auto [Id, Was] : Before.entries()) {
    const Resource &Each = All[Id];
    if (!Each.Window || !Was.HoldsBuffers ||
        (Each.Window != &Window && Each.Window->MadeBy && Window.MadeBy))
      continue;
    if (Target &&
        llvm::all_of(Each.Buffers, [&](const InFlightBuffer &InFlight) {
          return Heap.Now.Known.decide(InFlight.Partner - *Target) == true;
        }))
      continue;
    Was.HoldsBuffers = false;
    update(Each, Each.IsOwned ? Was : Status());
  }
}

void Lifetimes::synchronize(const MpiCall &Made) {
  const Resource *Window =
      adopt(Made.argument(Role::Window)->Holds, HandleKind::Window);
  Status Next = Window ? status(*Window) : Status();
  // A handle from outside may be a copy of any other.
  if (!Window || !Window->MadeBy)
    forget(HandleKind::Window);
  if (!Window) {
    forget();
    return;
  }
  const Argument *Given = Made.argument(Role::Destination);
  Integer Rank = Given ? Given->Holds.number() : Integer();
  const Integer *Target = Given ? &Rank : nullptr;
  if (Next.is(Stage::Freed) || Made.Called.Does == Effect::None)
    return;
  Epochs &Open = Next.Open;
  switch (Made.Called.Does) {
  case Effect::Fence:
    Open = Epochs::closed();
    Open.Fenced = !Made.asserts(mpi::Meaning::NoSucceed);
    settle(*Window, nullptr);
    break;
  case Effect::Lock:
    lock(Open, Target);
    break;
  case Effect::Unlock:
    unlock(Open, Target, Heap.Now.Known);
    settle(*Window, Target);
    break;
  case Effect::Flush:
    settle(*Window, Target);
    break;
  case Effect::AccessStart:
  case Effect::AccessComplete: {
    std::optional<bool> Posted = Open.Posted;
    Open = Epochs::closed();
    Open.Posted = Posted;
    Open.Started = Made.Called.Does == Effect::AccessStart;
    settle(*Window, nullptr);
    break;
  }
  default:
    Open.Posted = Made.Called.Does == Effect::ExposurePost;
    if (Made.mayFail())
      Open.Posted.reset();
  }
  // Libraries differ on whether a lock of `MPI_PROC_NULL` is an epoch.
  if (Given && Given->Holds.Named)
    Open = {};
  Next.Is = Stage::Usable;
  if (Made.Called.Does != Effect::Flush || !Next.By) {
    Next.By = &Made.Site;
    Next.Since = Here.moment();
  }
  update(*Window, Next);
}

void Lifetimes::transfer(const MpiCall &Made) {
  const Resource *Window =
      adopt(Made.argument(Role::Window)->Holds, HandleKind::Window);
  if (!Window)
    return;
  Status Next = status(*Window);
  Epochs &Open = Next.Open;
  bool MovesData = llvm::any_of(
      Made.footprints(), [](const Footprint &Each) { return Each.matters(); });
  if (Open.Fenced == true && Open.Issued != true && MovesData) {
    Open.Issued = true;
    Next.By = &Made.Site;
    Next.Since = Here.moment();
    update(*Window, Next);
  }
  // One that has a request is that request.
  if (Made.Called.Runs != mpi::Mode::Blocking)
    return;
  Resource &Pending = make(HandleKind::Window, &Made);
  Pending.Window = Window;
  holdBuffers(Made, Pending);
  update(Pending, {.Is = Stage::Active,
                   .By = &Made.Site,
                   .Since = Here.moment(),
                   .HoldsBuffers = true});
}

} // namespace mpitidy::engine
