#include "lib/engine/lifetimes/EpochTracker.h"

namespace mpitidy::engine {

using mpi::Effect;
using mpi::HandleKind;
using mpi::Role;

static void lock(Epochs &Open, const Integer *Target) {
  // No other kind of access epoch can be open beside a lock.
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

void EpochTracker::apply(const MpiCall &Made) {
  assert(Made.Called.Kind == mpi::Family::OneSided &&
         Made.argument(Role::Window) && "a one-sided call names its window");
  const Resource *Window =
      Table.adopt(Made.argument(Role::Window)->Holds, HandleKind::Window);
  if (Made.footprints().empty())
    synchronize(Made, Window);
  else if (Window)
    startTransfer(Made, *Window);
}

void EpochTracker::completeTransfers(const MpiCall &Made,
                                     const Resource &Window,
                                     const Integer *Target) {
  ResourceStates Before = Table.snapshot();
  for (auto [Id, Was] : Before.entries()) {
    const Resource &Each = Table[Id];
    // Two windows are known to differ only if the run has seen both made.
    if (!Each.Window || !Was.HoldsBuffers ||
        (Each.Window != &Window && Each.Window->MadeBy && Window.MadeBy))
      continue;
    // A transfer stays open if it certainly goes to another target.
    if (Target &&
        llvm::all_of(Each.Buffers, [&](const InFlightBuffer &InFlight) {
          return Heap.Now.Known.decide(InFlight.Partner - *Target) == true;
        }))
      continue;
    if (Each.Window != &Window)
      Table.Log.note(Each, &Made.Site,
                     "is taken to be complete: its window may be this one");
    Was.HoldsBuffers = false;
    Table.update(Each, Each.IsOwned ? Was : Status());
  }
}

void EpochTracker::synchronize(const MpiCall &Made, const Resource *Window) {
  if (!Window) {
    Table.forgetAll(std::nullopt, &Made.Site,
                    "this synchronises an unknown window");
    return;
  }
  Status Next = Table.status(*Window);
  if (!Window->MadeBy) {
    // This window's own status is carried over in `Next`.
    Table.Log.setFollowed(*Window, false);
    Table.forgetAll(HandleKind::Window, &Made.Site,
                    "this synchronises a window from out of view, which may "
                    "be the same one");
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
    completeTransfers(Made, *Window, nullptr);
    break;
  case Effect::Lock:
    lock(Open, Target);
    break;
  case Effect::Unlock:
    unlock(Open, Target, Heap.Now.Known);
    completeTransfers(Made, *Window, Target);
    break;
  case Effect::Flush:
    completeTransfers(Made, *Window, Target);
    break;
  case Effect::AccessStart:
  case Effect::AccessComplete: {
    std::optional<bool> Posted = Open.Posted;
    Open = Epochs::closed();
    Open.Posted = Posted;
    Open.Started = Made.Called.Does == Effect::AccessStart;
    completeTransfers(Made, *Window, nullptr);
    break;
  }
  default:
    Open.Posted = Made.Called.Does == Effect::ExposurePost;
    if (Made.mayFail()) {
      Open.Posted.reset();
      Table.Log.note(
          *Window, &Made.Site,
          "may or may not be exposed from here on: this test can fail");
    }
  }
  // Libraries differ on whether a lock of `MPI_PROC_NULL` is an epoch.
  if (Given && Given->Holds.Named) {
    Open = {};
    Table.Log.note(*Window, &Made.Site,
                   "has unknown epochs from here on: the target is " +
                       Given->Holds.Named->Name);
  }
  Next.Is = Stage::Usable;
  if (Made.Called.Does != Effect::Flush || !Next.By)
    Table.attribute(Next, Made.Site);
  Table.update(*Window, Next);
}

void EpochTracker::startTransfer(const MpiCall &Made, const Resource &Window) {
  Status Next = Table.status(Window);
  Epochs &Open = Next.Open;
  bool MovesData = llvm::any_of(
      Made.footprints(), [](const Footprint &Each) { return Each.matters(); });
  if (Open.Fenced == true && Open.Issued != true && MovesData) {
    Open.Issued = true;
    Table.attribute(Next, Made.Site);
    Table.update(Window, Next);
  }
  // The request of a transfer that has one holds its buffers.
  if (Made.Called.Runs != mpi::Mode::Blocking)
    return;
  Resource &Pending = Table.add(HandleKind::Window, &Made);
  Pending.Window = &Window;
  Buffers.holdBuffers(Made, Pending);
  Status First = Table.startedBy(Made.Site, Stage::Active);
  First.HoldsBuffers = true;
  Table.update(Pending, First);
}

} // namespace mpitidy::engine
