#include "lib/engine/lifetimes/HandleTracker.h"

#include "lib/analysis/AccessPath.h"
#include "lib/engine/events/Overlap.h"

namespace mpitidy::engine {

using mpi::Effect;
using mpi::HandleKind;

/// This is above every predefined handle, both in MPICH and as the front ends
/// number them.
constexpr std::int64_t FirstHandle = 0x7B000000;

Resource &HandleTracker::create(const MpiCall &Made, const Argument &Output,
                                bool MayBeNull) {
  HandleKind Kind = Output.Formal->Handle;
  assert(Kind != HandleKind::None && Output.Formal->Use == mpi::Access::Out &&
         "a new handle comes through an output");
  const Resource *Old = Table.find(Made.entry(Output, 0).Holds);
  Resource &New = Table.add(Kind, &Made);
  New.Name = analysis::AccessPath(*Output.Source).name();
  New.Home = Output.Holds.Target;
  New.MayBeNull = MayBeNull;
  New.IsOwned = Output.Formal->IsOwned;
  // A null file is 0 in MPICH.
  Interval Nullable =
      Kind == HandleKind::File ? Interval() : Interval::atLeast(1);
  Table.storeHandle(New, Output, 0,
                    MayBeNull ? Nullable : Interval::atLeast(FirstHandle));
  if (Old)
    Leaks.checkOverwritten(Made, *Old);
  if (New.IsOwned)
    begin(Made, New);
  if (New.hasEscaped())
    Table.Log.noteLoss(New, &Made.Site,
                       "its handle is stored at an unknown index or address");
  return New;
}

/// Gives a resource that the program owns its first status.
void HandleTracker::begin(const MpiCall &Made, Resource &New) {
  if (New.Kind == HandleKind::Request) {
    Requests.begin(Made, New);
    return;
  }
  Status First = Table.startedBy(Made.Site, Stage::Usable);
  if (New.Kind == HandleKind::Window) {
    First.Open = Epochs::closed();
    First.HoldsBuffers = true;
    Buffers.holdBuffers(Made, New);
  } else if (Made.Called.Does == Effect::TypeDup) {
    if (Made.status(Made.argument(mpi::Role::OldType)->Holds)
            .is(Stage::Uncommitted))
      First.Is = Stage::Uncommitted;
  } else if (New.Kind == HandleKind::Datatype) {
    First.Is = Stage::Uncommitted;
  }
  Table.update(New, First);
}

void HandleTracker::dependOn(const MpiCall &Made, const Value &Result) {
  const Resource &Newest = Table.all().back();
  Status Now = Table.status(Newest);
  if (Newest.Kind == HandleKind::File && Now.is(Stage::Usable) &&
      Now.By == &Made.Site) {
    Now.Flag = Result.Number.symbol();
    Table.update(Newest, Now);
  }
}

void HandleTracker::commit(const MpiCall &Made) {
  Value Handle = Made.entry(Made.arguments().front(), 0).Holds;
  const Resource *Type = Table.find(Handle);
  if (Type && Table.status(*Type).is(Stage::Uncommitted))
    Table.setStage(*Type, Stage::Usable, Made.Site);
  else if (Type ? !Table.status(*Type).is(Stage::Usable) : !Handle.Named)
    Table.forgetAll(HandleKind::Datatype, &Made.Site,
                    "this commits an unknown datatype, which may be the same "
                    "one");
}

void HandleTracker::release(const MpiCall &Made) {
  const Argument &Given = Made.arguments().front();
  HandleKind Kind = Given.Formal->Handle;
  assert(Kind != HandleKind::None && "a free takes its handle first");
  Buffers.detach(Made);
  const Resource *Freed = Table.adopt(Made.entry(Given, 0).Holds, Kind);
  // Freeing a window ends its epochs and transfers.
  if (Kind == HandleKind::Window && (!Freed || !Freed->MadeBy))
    Table.forgetAll(Kind, &Made.Site,
                    "this frees an unknown window, which may be the same one");
  Requests.beforeFree(Made, Freed);
  if (Freed)
    Table.setStage(*Freed, Stage::Freed, Made.Site);
  Table.storeNullHandle(Made, Given, 0);
}

void HandleTracker::escapeSent(const MpiCall &Made) {
  for (const Footprint &Each : Made.footprints()) {
    if (!Each.Sends || !Each.TypeHandle || !Each.Memory.Target ||
        Each.Matters == Significance::None)
      continue;
    llvm::IntrusiveRefCntPtr<Contents> Held =
        Heap.contents(*Each.Memory.Target);
    for (const Cell &Piece : Held->Cells) {
      const Resource *Behind = Table.find(Piece.Holds);
      if (!Behind || !Behind->MadeBy)
        continue;
      // Data that begins at the handle includes it, even if its length is
      // unknown.
      Block Handle = Block::ofBytes(Piece.End - Piece.Begin);
      Integer Distance = Piece.Begin - Each.Memory.Offset;
      if (Distance == 0 || llvm::any_of(Each.Blocks, [&](const Block &Sent) {
            return mustOverlap(Made.constraints(), Sent, Handle, Distance);
          })) {
        Heap.escape(Piece.Holds);
        Table.Log.noteLoss(*Behind, &Made.Site, "its handle is sent as data");
      }
    }
  }
}

void HandleTracker::distrust(const MpiCall &Made, CallValidity Judged) {
  assert(Judged != CallValidity::Valid && "a sound call has its known effect");
  // The operation that the call starts may not use the memory that it names.
  if (Resource &Newest = Table.all().back(); Newest.MadeBy &&
                                             &Newest.site() == &Made.Site &&
                                             !Newest.Buffers.empty()) {
    Newest.Buffers.clear();
    Table.Log.note(Newest, &Made.Site,
                   "is followed without its buffers: this call is wrong");
  }
  for (const Argument &Each : Made.arguments())
    if (Each.Formal->Handle != HandleKind::None)
      for (const Operand &Handle : Made.handles(Each))
        if (const Resource *Behind = Table.find(Handle.Holds);
            Behind && (Judged == CallValidity::Wrong ||
                       !Table.status(*Behind).is(Stage::Usable))) {
          Behind->Names.back()->Escaped = true;
          Table.forget(*Behind, &Made.Site,
                       "this call is wrong, so its effect is unknown");
        }
  // A free that MPI refuses leaves the handle as it was.
  if (Made.Called.Does == Effect::FreeHandle && Judged == CallValidity::Wrong)
    if (const Argument &Freed = Made.arguments().front(); Freed.entryType())
      Heap.forget(Freed.Holds, Freed.entryType()->Size);
}

void HandleTracker::forgetShared() {
  ResourceStates Before = Table.snapshot();
  for (const auto &[Id, Was] : Before.entries()) {
    const Resource &Each = Table[Id];
    // Other code may have a handle that came from out of view, and needs none
    // to detach a buffer.
    bool IsShared = !Each.MadeBy || (Each.Names.empty() && !Each.Window);
    if (Id != LibraryId && IsShared && !Was.is(Stage::Unknown) &&
        !Was.is(Stage::Freed))
      Table.forget(Each, nullptr, "a call out of view may use it");
  }
}

} // namespace mpitidy::engine
