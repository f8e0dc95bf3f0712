// The calls that complete a rank's transfers, and that open and close epochs.

#include "lib/engine/races/WindowTracker.h"

namespace mpitidy::engine {

using mpi::Effect;
using mpi::Role;

void WindowTracker::wait() { Log.Waits.push_back(Run.step()); }

void WindowTracker::complete(Window &Of, const ir::Node &By,
                             llvm::function_ref<bool(const Transfer &)> Ends) {
  std::erase_if(Of.Pending, [&](const Transfer &Each) {
    if (!Ends(Each))
      return false;
    WindowAccess &Access = *Each.Access;
    Access.Ended = Entered;
    Access.Settled = Run.step();
    Access.Use.CompletedBy = &By;
    llvm::erase_if(Access.Locks, [](const LockEpoch *Lock) {
      return Lock->Released && Lock->IsDefinite;
    });
    return true;
  });
}

/// The request of a put or an accumulate only frees its buffer.
void WindowTracker::completeRequests(const MpiCall &Made) {
  const Argument *Many = Made.argument(Role::Requests);
  llvm::SmallVector<const Resource *> Given;
  for (const Operand &Each : Awaited)
    if (!Each.Holds.means(mpi::Meaning::Null))
      Given.push_back(Made.resource(Each.Holds));
  const bool MayBeAny = (Many && Awaited.empty()) ||
                        llvm::any_of(Given, [](const Resource *Each) {
                          return !Each || !Each->MadeBy;
                        });
  for (Window &Of : Windows)
    complete(Of, Made.Site, [&](const Transfer &Each) {
      return Each.Access->Fetches && Each.HasRequest &&
             (MayBeAny || !Each.Request ||
              llvm::is_contained(Given, Each.Request));
    });
}

/// A lock of an unknown type is taken to be exclusive.
static bool isSharedLock(const MpiCall &Made) {
  if (!Made.argument(Role::Destination))
    return true;
  // Its values in Open MPI, in MPICH and in the standard's ABI.
  constexpr std::array<std::int64_t, 3> Shared{2, 235, 302};
  const Value &Type = Made.arguments().front().Holds;
  return llvm::is_contained(Shared, Type.constant()) ||
         (Type.Origin &&
          llvm::StringRef(Type.Origin->Name).ends_with("LOCK_SHARED"));
}

void WindowTracker::lock(const MpiCall &Made, Window &Of,
                         std::optional<int> Target, bool IsDefinite) {
  Held.push_back(
      &Log.Locks.emplace_back(LockEpoch{.Window = Of.Logged,
                                        .Rank = Run.Plan.Rank,
                                        .Target = Target,
                                        .IsShared = isSharedLock(Made),
                                        .IsDefinite = IsDefinite,
                                        .Acquired = Run.step()}));
}

/// An unlock on some paths leaves the others with their lock.
void WindowTracker::unlock(const Window &Of, std::optional<int> Target,
                           bool IsDefinite) {
  std::erase_if(Held, [&](LockEpoch *Each) {
    if (Each->Window != Of.Logged || (Each->IsDefinite && !IsDefinite) ||
        (Target && Each->Target && Each->Target != Target))
      return false;
    Each->Released = Run.step();
    return true;
  });
}

GroupEpoch &WindowTracker::openEpoch(const MpiCall &Made, Window &Of,
                                     bool IsDefinite) {
  const Resource *Group = Made.resource(Made.argument(Role::Group)->Holds);
  Of.HasUnlistedEpochs |= !IsDefinite || !Group || !Group->Members;
  GroupEpoch &Opened = Of.Logged->Epochs.emplace_back(
      GroupEpoch{.Rank = Run.Plan.Rank,
                 .IsExposure = Made.Called.Does == Effect::ExposurePost,
                 .Opened = Run.step()});
  if (Group && !Of.HasUnlistedEpochs)
    Opened.Partners = Group->Members;
  return Opened;
}

/// Without `IsKnown`, the call may be on another window.
void WindowTracker::synchronize(const MpiCall &Made, Window &Of, bool IsKnown) {
  const bool IsDefinite = IsKnown && Made.Context.IsDefinite;
  const std::optional<int> Target =
      IsKnown ? targetOf(Made, *Of.Handle) : std::nullopt;
  auto CompleteTransfers = [&](bool OnlyFetches) {
    complete(Of, Made.Site, [&](const Transfer &Each) {
      return (Each.Access->Fetches || !OnlyFetches) &&
             (!Target || Target == Each.Access->Target);
    });
  };
  auto Close = [&](GroupEpoch *&Open) {
    if (GroupEpoch *Epoch = std::exchange(Open, nullptr)) {
      Epoch->Closed = Run.step();
      Epoch->ClosedBy = &Made.Site;
    }
  };
  switch (Made.Called.Does) {
  case Effect::Fence:
    Of.In = EpochKind::Fence;
    CompleteTransfers(/*OnlyFetches=*/false);
    unlock(Of, std::nullopt, IsDefinite);
    break;
  case Effect::Lock:
    Of.In = EpochKind::Lock;
    lock(Made, Of, Target, IsDefinite);
    break;
  case Effect::Unlock:
    CompleteTransfers(/*OnlyFetches=*/false);
    unlock(Of, Target, IsDefinite);
    break;
  case Effect::Flush:
    CompleteTransfers(Made.Called.BaseName.contains("_local"));
    break;
  case Effect::AccessStart:
    Of.In = EpochKind::Start;
    Of.Started = &openEpoch(Made, Of, IsDefinite);
    break;
  case Effect::AccessComplete:
    CompleteTransfers(/*OnlyFetches=*/false);
    Close(Of.Started);
    break;
  case Effect::ExposurePost:
    Of.Posted = &openEpoch(Made, Of, IsDefinite);
    break;
  case Effect::ExposureWait:
    if (!Of.Posted)
      wait();
    Close(Of.Posted);
    break;
  default:
    break;
  }
}

/// Code that is not followed may make any call on the window, and return with a
/// lock.
void WindowTracker::passUnseen(Window &Of, const ir::Node &Site) {
  complete(Of, Site, [](const Transfer & /*Each*/) { return true; });
  Of.HasUnlistedEpochs = Of.Logged->HasUnlistedWrites = true;
  Of.Logged->Atomics = UnknownHints;
  Of.Started = nullptr;
  wait();
  if (llvm::none_of(Held, [&](const LockEpoch *Each) {
        return Each->Window == Of.Logged && !Each->Target && !Each->IsShared;
      }))
    Held.push_back(&Log.Locks.emplace_back(LockEpoch{
        .Window = Of.Logged, .Rank = Run.Plan.Rank, .Acquired = Run.step()}));
}

} // namespace mpitidy::engine
