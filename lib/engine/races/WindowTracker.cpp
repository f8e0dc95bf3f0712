// Windows, their memory, and the accesses to it.

#include "lib/engine/races/WindowTracker.h"

#include "lib/analysis/ModuleIndex.h"
#include "lib/analysis/SpinLoops.h"
#include "lib/ir/Search.h"

namespace mpitidy::engine {

using mpi::Effect;
using mpi::HandleKind;
using mpi::Role;

/// Accesses are compared in pairs, so only a rank's first ones are logged.
/// Later ones mostly repeat those of a loop.
constexpr unsigned MostTransfers = 256;
constexpr unsigned MostDirectAccesses = 2048;

static const Argument *windowArgument(const MpiCall &Made) {
  const auto *Found = llvm::find_if(Made.arguments(), [](const Argument &Each) {
    return Each.Formal->Handle == HandleKind::Window;
  });
  return Found == Made.arguments().end() ? nullptr : Found;
}

std::optional<int> targetOf(const MpiCall &Made, const Resource &Window) {
  const Argument *Given = Made.argument(Role::Destination);
  if (!Given || Given->Holds.Named)
    return std::nullopt;
  const std::int64_t Place = Given->Holds.constant().value_or(-1);
  const std::vector<int> &Members = Window.Shared->Members;
  if (Place < 0 || Place >= std::ssize(Members))
    return std::nullopt;
  return Members[Place];
}

WindowTracker::Window *WindowTracker::find(const MpiCall &Made) {
  const Argument *Given = windowArgument(Made);
  const Resource *Handle = Given ? Made.resource(Made.scalar(*Given)) : nullptr;
  auto Found = llvm::find_if(
      Windows, [&](const Window &Each) { return Each.Handle == Handle; });
  return Found == Windows.end() ? nullptr : &*Found;
}

/// The argument through which the call returns the address of a window's
/// memory, or null.
static const Argument *baseOutput(const MpiCall &Made) {
  const auto *Found = llvm::find_if(Made.arguments(), [](const Argument &Each) {
    return Each.Formal->Entries == mpi::Entry::Pointer;
  });
  return Found == Made.arguments().end() ? nullptr : Found;
}

void WindowTracker::create(const MpiCall &Made, const Argument &Output) {
  const Resource *Handle = Made.resource(Made.scalar(Output));
  if (!Handle || !Handle->Shared || Handle->Exposures.empty() ||
      Run.Unit.isUnreliable(*Run.Plan.Root))
    return;
  LoggedWindow *&Logged = Log.ByGroup[Handle->Shared];
  if (!Logged)
    Logged = &Log.Windows.emplace_back(
        LoggedWindow{.Name = Handle->Name,
                     .MadeBy = &Made.Site,
                     .IsAllocated = baseOutput(Made) != nullptr,
                     .Atomics = Hints.rulesFor(Made)});
  map(Made,
      Windows.emplace_back(Window{
          .Handle = Handle,
          .Logged = Logged,
          .IsShared = baseOutput(Made) && Made.Called.Does != Effect::Allocate,
          .MadeAt = Communications}));
}

/// Notes the memory that the call makes a part of the window, or says to be.
void WindowTracker::map(const MpiCall &Made, Window &Into) {
  Value Base;
  if (const Argument *Output = baseOutput(Made))
    Base = Run.Heap.load(Output->Holds, *Output->Source->Ty);
  else if (const Argument *Given = Made.argument(Role::Buffer))
    Base = Given->Holds;
  const std::optional<int> Target = Made.argument(Role::Destination)
                                        ? targetOf(Made, *Into.Handle)
                                        : Run.Plan.Rank;
  if (!Base.Target || !Target)
    return;
  if (llvm::none_of(Mapped, [&](const Mapping &Each) {
        return Each.Of == &Into && Each.Memory == Base.Target;
      }))
    Mapped.push_back({&Into, Base.Target, *Target, Base.Number});
}

bool WindowTracker::pointsIntoWindow(llvm::ArrayRef<Value> Given) const {
  return llvm::any_of(Mapped, [&](const Mapping &Each) {
    return llvm::is_contained(
        llvm::map_range(Given, std::mem_fn(&Value::Target)), Each.Memory);
  });
}

/// Returns null unless the access is certain, and the log has room.
WindowAccess *WindowTracker::record(Window &Of, const CallContext &State,
                                    const ir::Node &Site, WindowUse Use) {
  // Once matching has stopped, the ranks need not agree on the input.
  if (Run.Net->isAbandoned() && !State.Chosen.empty())
    return nullptr;
  const bool BeginsLoop = Use.Is == WindowUse::Kind::Atomic && !MayHaveWaited;
  if ((Spinning > 0 && !BeginsLoop) || State.WentWrong || !State.IsDefinite ||
      Use.Data.begin().isLost() || Use.Data.end().isLost() ||
      (Use.Is == WindowUse::Kind::Direct ? ++DirectAccesses > MostDirectAccesses
                                         : ++Transfers > MostTransfers))
    return nullptr;
  WindowAccess &Made = Of.Logged->Accesses.emplace_back();
  Made.By = {
      .Where = State.placeOf(Site), .Rank = Run.Plan.Rank, .At = Run.step()};
  Made.Use = std::move(Use);
  Made.Use.In = Of.In;
  Made.Locks.assign(Held.begin(), Held.end());
  Made.Synchronized = LastSynchronized;
  Made.MayPoll = Spinning > 0;
  Made.Premise = State.Premise;
  Made.IsEarly = Of.MadeAt == Communications;
  return &Made;
}

/// `Data` is placed from `At`.
void WindowTracker::touch(const Value &At, Block Data, bool Writes,
                          const ir::Node &By, const mpi::Procedure *Called,
                          llvm::StringRef Name) {
  const Integer Offset = Data.Offset + At.Number;
  for (const Mapping &Each : Mapped) {
    if (Each.Memory != At.Target)
      continue;
    Data.Offset = Run.Heap.Now.Known.simplify(Offset - Each.Start);
    WindowAccess *Made =
        record(*Each.Of, Run.Here.context(), By, {.Data = Data});
    if (!Made)
      continue;
    Made->By.Called = Called;
    Made->By.Writes = Writes;
    Made->By.Name = Name;
    Made->Target = Each.Target;
    Made->Ended = Made->Settled = Made->By.At;
    Made->Updates = By.is(ir::NodeKind::Update);
  }
}

/// Whether the node may be in a loop that a jump backwards makes.
bool WindowTracker::mayBeJumpedBackTo(const ir::Node &Site) {
  const auto [Entry, IsNew] = JumpsBack.try_emplace(Site.Owner);
  if (IsNew && Site.Owner)
    Entry->second = ir::anyNode(*Site.Owner->Body, [](const ir::Node &Each) {
      return Each.is(ir::NodeKind::Label) && Each.JumpedBackTo;
    });
  return Entry->second && !Run.Here.context().IsDefinite;
}

void WindowTracker::access(const MemoryAccess &Made, const ir::Node &By) {
  if (Windows.empty() || !Run.Heap.Now.Live)
    return;
  // Such a loop may poll, and the engine has forgotten where its pointers lead.
  if (!Made.Writes && mayBeJumpedBackTo(By))
    wait();
  const bool IsInWindow = pointsIntoWindow(Made.At);
  SpinsForProcess |=
      Spinning > 0 && (IsInWindow || Made.At.Target->is(Object::Kind::Foreign));
  if (!IsInWindow)
    return;
  MayHaveWaited |= Spinning > 0;
  touch(Made.At, Block::ofBytes(Made.Bytes), Made.Writes, By, nullptr,
        By.is(ir::NodeKind::Builtin) ? "" : nameIn(By.operand(0)));
}

/// A buffer counts as used at one instant. Longer uses are in flight, and that
/// is another check's matter.
void WindowTracker::touchBuffers(const MpiCall &Made, bool Written) {
  const bool IsOneSided = Made.Called.Kind == mpi::Family::OneSided;
  // It is not known when the data of a nonblocking receive arrives.
  if (Made.Called.Runs == mpi::Mode::Persistent ||
      (Written && !IsOneSided && Made.Called.Runs != mpi::Mode::Blocking))
    return;
  for (const Footprint &Each : Made.footprints()) {
    const bool Applies = Written ? Each.Receives && !Each.Sends : Each.Sends;
    if (Applies && Each.TypeHandle && Each.Matters == Significance::Sure &&
        !(Each.Type && Each.Type->HasAddresses))
      for (const Block &Part : Each.Blocks)
        touch(Each.Buffer->Holds, Part, Written, Made.Site, &Made.Called,
              Each.Memory.Name);
  }
}

/// Whether the transfer is written for any number of processes.
static bool suitsAnyCount(const MpiCall &Made) {
  const Integer Target = Made.number(Role::Destination);
  return Made.Context.IsInLoopOverRanks || Target.has(FromSize) ||
         (Target.has(FromRank) && Made.Context.RankWasBounded) ||
         Made.targetRoom().has(FromSize) ||
         Made.number(Role::TargetDisplacement).has(FromRank);
}

/// Whether the log has the call from the first iteration of its loop.
static bool repeatsPoll(const LoggedWindow &Window, const MpiCall &Made,
                        int Rank, std::optional<int> Target) {
  return llvm::any_of(Window.Accesses, [&](const WindowAccess &Each) {
    return Each.MayPoll && Each.By.Rank == Rank && Each.Target == Target &&
           Each.By.Where == Made.Context.placeOf(Made.Site);
  });
}

void WindowTracker::startTransfer(const MpiCall &Made, Window &Through,
                                  CallValidity Judged) {
  const Footprint &First = Made.footprints().front();
  const bool Fetches = Made.footprints().back().Receives;
  const Argument *Op = Made.argument(Role::Op);
  const bool Writes =
      First.Sends && !(Op && Op->Holds.means(mpi::Meaning::NoOp));
  const std::optional<int> Target = targetOf(Made, *Through.Handle);
  const std::optional<Block> Data = Made.targetBlock();
  WindowAccess *Access = nullptr;
  // An unknown operation may be `MPI_NO_OP`.
  if (Data && Target && Judged == CallValidity::Valid &&
      (!Op || !Fetches || Made.predefined(Op->Holds))) {
    Access = record(Through, Made.Context, Made.Site,
                    {.Is = Op || (Fetches && First.Sends)
                               ? WindowUse::Kind::Atomic
                               : WindowUse::Kind::Transfer,
                     .Data = *Data,
                     .Op = Op ? Made.predefined(Op->Holds) : nullptr,
                     .SuitsAnyCount = suitsAnyCount(Made)});
  }
  MayHaveWaited |= Spinning > 0;
  if (!Access || !Target) {
    Through.Logged->HasUnlistedWrites |=
        Writes && !repeatsPoll(*Through.Logged, Made, Run.Plan.Rank, Target);
    if (Run.Plan.Log && Data)
      Run.Plan.Log->note(
          Made.Site,
          Spinning > 0
              ? "is not searched for races: its loop may wait for another rank"
              : "is not searched for races: it is not certain, or its target "
                "or its bytes are not known");
    return;
  }
  Access->By.Called = &Made.Called;
  Access->Window = nameIn(*Made.argument(Role::Window)->Source);
  Access->By.Writes = Writes;
  Access->Target = *Target;
  Access->Started = Through.Started;
  Access->Fetches = Fetches;
  if (!Fetches)
    Access->Source = First.Buffer->Holds;
  if (const ir::Type *Element = First.Memory.Element; Element && !Fetches)
    Access->SendsUnsetData =
        Run.Heap.load(Access->Source, *Element).is(Value::Kind::Uninitialized);
  const Argument *Request = Made.argument(Role::Request);
  Through.Pending.push_back(
      {Access, Request != nullptr,
       Request ? Made.resource(Made.scalar(*Request)) : nullptr});
}

static bool completesRequests(const mpi::Procedure &Called) {
  return Called.Does >= Effect::CompleteAll &&
         Called.Does <= Effect::RequestStatus;
}

void WindowTracker::enter(const MpiCall &Made, CallValidity Judged) {
  if (Windows.empty())
    return;
  if (Judged == CallValidity::Valid)
    touchBuffers(Made, /*Written=*/false);
  Entered = Run.step();
  if (completesRequests(Made.Called)) {
    const Argument *Many = Made.argument(Role::Requests);
    Awaited = Made.handles(Many ? *Many : *Made.argument(Role::Request));
  }
  Window *Named = Made.Called.Does == Effect::FreeHandle ? find(Made) : nullptr;
  if (!Named || !Made.Context.IsDefinite)
    return;
  Named->IsFreed = true;
  Named->Pending.clear();
  unlock(*Named, std::nullopt, /*IsDefinite=*/true);
  std::erase_if(Mapped, [&](const Mapping &Each) { return Each.Of == Named; });
}

void WindowTracker::leave(const MpiCall &Made, CallValidity Judged) {
  const mpi::Procedure &Called = Made.Called;
  const Argument *Handle = windowArgument(Made);
  Hints.apply(Made);
  if (Called.IsCollective || Called.Kind == mpi::Family::PointToPoint ||
      (Called.Does >= Effect::CompleteAll && Called.Does != Effect::Lock)) {
    ++Communications;
    for (LockEpoch *Each : Held)
      Each->SpansCommunication |= Called.Kind != mpi::Family::OneSided;
    if ((Handle || !Windows.empty()) && Called.Does != Effect::Flush &&
        !completesRequests(Called))
      LastSynchronized = Made.Context.placeOf(Made.Site);
  }
  if (Handle && Handle->Formal->Use == mpi::Access::Out)
    create(Made, *Handle);
  if (Windows.empty())
    return;
  // Other ranks may have changed whatever this one has stored.
  for (const Mapping &Each : Mapped)
    if (Each.Of->Logged->IsAllocated)
      Run.Heap.forget(*Each.Memory);
  if (Judged == CallValidity::Valid)
    touchBuffers(Made, /*Written=*/true);
  if (completesRequests(Called))
    completeRequests(Made);
  if (!Handle || Handle->Formal->Use != mpi::Access::In)
    return;

  if (Window *Named = find(Made)) {
    if (Made.argument(Role::TargetDisplacement))
      startTransfer(Made, *Named, Judged);
    else if (Called.Kind == mpi::Family::OneSided)
      synchronize(Made, *Named, /*IsKnown=*/true);
    else if (Called.IsCollective)
      Named->Logged->Atomics = UnknownHints;
    else if (baseOutput(Made))
      map(Made, *Named);
    return;
  }
  // The handle may be a copy of any that the rank has.
  const Resource *Other = Made.resource(Handle->Holds);
  if (Called.Kind != mpi::Family::OneSided || (Other && Other->MadeBy))
    return;
  for (Window &Each : Windows) {
    Each.Logged->HasUnlistedWrites = true;
    if (!Each.IsFreed)
      synchronize(Made, Each, /*IsKnown=*/false);
  }
}

std::optional<Value> WindowTracker::perform(const ir::Node &Site,
                                            llvm::ArrayRef<Value> Given) {
  // A mutex in a shared window is one between processes.
  if (Site.is(ir::Builtin::Thread) && pointsIntoWindow(Given))
    wait();
  return std::nullopt;
}

/// Whether code that is not followed may make MPI calls on the window.
static bool mayUse(const Resource &Window, const link::Effects &Does,
                   llvm::ArrayRef<Value> Given) {
  auto IsHandle = [&](const Value &Each) {
    return llvm::is_contained(Window.Names, Each.Number.symbol()) ||
           (Each.Target && Each.Target == Window.Home);
  };
  auto MayLeadToHandle = [](const Value &Each) {
    return Each.Target && (!Each.View || Each.View->is(ir::TypeKind::Record) ||
                           Each.View->is(ir::TypeKind::Pointer));
  };
  if (Does.has(link::Trait::Communicates))
    return true;
  if (!Does.has(link::Trait::CallsUnknown))
    return Does.has(link::Trait::CallsLibrary) && llvm::any_of(Given, IsHandle);
  return Window.hasEscaped() || !Window.Home || Window.Home->IsShared ||
         Window.Home->Escaped || llvm::any_of(Given, IsHandle) ||
         llvm::any_of(Given, MayLeadToHandle);
}

void WindowTracker::passCall(const ir::Node &Site, const link::Effects &Does,
                             llvm::ArrayRef<Value> Given) {
  if (Windows.empty())
    return;
  Entered = Run.step();
  Communications += Does.mayCommunicate();
  for (Window &Each : Windows) {
    if (Each.IsFreed)
      continue;
    if (mayUse(*Each.Handle, Does, Given))
      passUnseen(Each, Site);
    // Processes that share memory may use the system's semaphores.
    else if (Each.IsShared || pointsIntoWindow(Given))
      wait();
  }
}

void WindowTracker::enterLoop(llvm::function_ref<analysis::Spin()> Spins) {
  const analysis::Spin Waits =
      Windows.empty() ? analysis::Spin::Never : Spins();
  if (Spinning > 0 || Waits != analysis::Spin::Never)
    ++Spinning;
  SpinsForProcess |= Waits == analysis::Spin::ForProcess;
}

void WindowTracker::leaveLoop() {
  MayHaveWaited = Spinning > 1;
  if (Spinning == 0)
    return;
  --Spinning;
  if (Spinning == 0 && std::exchange(SpinsForProcess, false))
    wait();
}

/// All ranks have to agree, so only a window of them all counts.
bool WindowTracker::wantsSecondIteration() const {
  return Spinning == 0 && llvm::any_of(Windows, [&](const Window &Each) {
           return !Each.IsFreed &&
                  std::ssize(Each.Handle->Exposures) == Run.Plan.Processes;
         });
}

} // namespace mpitidy::engine
