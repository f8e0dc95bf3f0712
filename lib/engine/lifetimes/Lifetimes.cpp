// Handles, and the library.

#include "lib/engine/lifetimes/Lifetimes.h"
#include "lib/engine/events/MpiConstants.h"
#include "lib/engine/events/Overlap.h"

namespace mpitidy::engine {

using mpi::Effect;
using mpi::HandleKind;
using mpi::Role;

/// Above every predefined handle, in MPICH and as front ends number them.
constexpr std::int64_t FirstHandle = 0x7B000000;

Lifetimes::Lifetimes(Memory &Heap, const analysis::ModuleIndex &Unit,
                     const RunPlan &Plan, const Path &Here, Observer &Watcher)
    : Heap(Heap), Unit(Unit), Plan(Plan), Here(Here), Watcher(Watcher) {
  make(HandleKind::None, nullptr);
}

void Lifetimes::start() {
  // Where `MPI_Init` is out of view, it may run before the entry function.
  bool BeginsHere = Plan.Root->IsEntry && !Unit.unit().HasStartupCode &&
                    Unit.calls(Effect::Init);
  update(library(), {BeginsHere ? Stage::Inactive : Stage::Unknown});
}

Resource &Lifetimes::make(HandleKind Kind, const MpiCall *Made) {
  Resource &New = All.emplace_back();
  New.Id = All.size() - 1;
  New.Kind = Kind;
  if (Made) {
    New.MadeBy = &Made->Called;
    New.MadeAt = Made->Context.placeOf(Made->Site);
    const Communicator *Comm = Made->participants();
    New.MayBeOfSession = Comm ? Comm->MayBeOfSession : Made->usesSessions();
  }
  return New;
}

Resource *Lifetimes::adopt(const Value &Handle, HandleKind Kind) {
  const Symbol *Name = Handle.number().symbol();
  if (!Name || Handle.Named)
    return nullptr;
  if (Resource *Known = ByName.lookup(Name))
    return Known;
  Resource &New = make(Kind, nullptr);
  New.Names.push_back(Name);
  return ByName[Name] = &New;
}

/// Puts a new value for its handle in an entry of `Holder`.
void Lifetimes::name(Resource &Of, const Argument &Holder, std::int64_t Index,
                     Interval Range) {
  const Symbol &Name = Heap.Algebra.create(Range);
  Of.Names.push_back(&Name);
  ByName[&Name] = &Of;
  Value Handle = Value::integer(Integer(Name));
  if (const ir::Type *Entry = Holder.entryType())
    Heap.store(Holder.Holds.movedBy(Index * Entry->Size), Handle, *Entry,
               Holder.Source);
  else
    Heap.escape(Handle);
}

void Lifetimes::storeNull(const MpiCall &Made, const Argument &Holder,
                          std::int64_t Index) {
  Value Null =
      constantMeaning(Heap, Unit, mpi::Meaning::Null, Holder.Formal->Handle);
  Null.Origin = &Made.Site;
  if (const ir::Type *Entry = Holder.entryType())
    Heap.store(Holder.Holds.movedBy(Index * Entry->Size), Null, *Entry,
               &Made.Site);
}

Resource &Lifetimes::create(const MpiCall &Made, const Argument &Output,
                            bool MayBeNull) {
  HandleKind Kind = Output.Formal->Handle;
  const Resource *Old = find(Made.entry(Output, 0).Holds);
  Resource &New = make(Kind, &Made);
  New.Name = nameIn(*Output.Source);
  New.Home = Output.Holds.Target;
  New.MayBeNull = MayBeNull;
  New.IsOwned = Kind == HandleKind::Request
                    ? Made.Called.Runs != mpi::Mode::Blocking
                    : Output.Formal->Is == Role::Result &&
                          Kind != HandleKind::Errhandler &&
                          Kind != HandleKind::Message &&
                          Kind != HandleKind::Session;
  // A null file is 0 in MPICH.
  Interval Nullable =
      Kind == HandleKind::File ? Interval() : Interval::atLeast(1);
  name(New, Output, 0, MayBeNull ? Nullable : Interval::atLeast(FirstHandle));
  if (Old)
    noteOverwriting(Made, *Old);
  if (!New.IsOwned)
    return New;
  if (Kind == HandleKind::Request) {
    begin(Made, New);
    return New;
  }
  Status First{Stage::Usable, &Made.Site, Here.moment()};
  if (Kind == HandleKind::Window) {
    First.Open = Epochs::closed();
    First.HoldsBuffers = true;
    holdBuffers(Made, New);
  } else if (Made.Called.Does == Effect::TypeDup) {
    if (Made.status(Made.argument(Role::OldType)->Holds).is(Stage::Uncommitted))
      First.Is = Stage::Uncommitted;
  } else if (Kind == HandleKind::Datatype) {
    First.Is = Stage::Uncommitted;
  }
  update(New, First);
  return New;
}

Resource *Lifetimes::newest(HandleKind Kind) {
  for (Resource &Each : llvm::reverse(All))
    if (Each.Kind == Kind && Each.MadeBy && !Each.Names.empty())
      return &Each;
  return nullptr;
}

Status Lifetimes::status(const Resource &Of) const {
  Status Now = Heap.Now.Resources.find(Of.Id);
  bool HasEnded = Now.is(Stage::Freed) || Now.is(Stage::Completed);
  if (Now.is(Stage::Unknown) || Unit.isUnreliable(*Plan.Root) ||
      (!HasEnded && Of.hasEscaped()) ||
      (Now.IsPartial && !Here.followsFrom(Now, /*PastReturns=*/false)))
    return {};
  // A test whose answer nothing has looked at may well have said no.
  if (Now.Flag &&
      Heap.Now.Known.decide(Integer(*Now.Flag))
          .value_or(Now.Flag->WasRead || Now.Flag->Escaped ||
                    (Of.Names.size() > 1 && Of.Names.back()->WasRead)))
    return {};
  return Now;
}

void Lifetimes::update(const Resource &Of, Status Now) {
  Of.WasEnded |= Now.is(Stage::Freed) || Now.is(Stage::Completed);
  Now.WasMadeHere = Of.MadeBy && &Of != &library();
  Heap.Now.Resources.set(Of.Id, Now);
}

void Lifetimes::set(const Resource &Of, Stage Now, const ir::Node &By) {
  Status Next{Now, &By, Here.moment()};
  Next.IsPartial = Heap.Now.Resources.find(Of.Id).IsPartial;
  update(Of, Next);
}

void Lifetimes::forget(std::optional<HandleKind> Kind) {
  ResourceStates Before = Heap.Now.Resources;
  for (const auto &[Id, Was] : Before.entries())
    if (Id != 0 && !Was.is(Stage::Unknown) && (!Kind || All[Id].Kind == Kind))
      update(All[Id], {});
}

void Lifetimes::sendHandles(const MpiCall &Made) {
  for (const Footprint &Each : Made.footprints()) {
    if (!Each.Sends || !Each.TypeHandle || !Each.Memory.Target ||
        Each.Matters == Significance::None)
      continue;
    llvm::IntrusiveRefCntPtr<Contents> Held =
        Heap.contents(*Each.Memory.Target);
    for (const Cell &Piece : Held->Cells) {
      const Resource *Behind = find(Piece.Holds);
      if (!Behind || !Behind->MadeBy)
        continue;
      // Data that begins at the handle has it, however long it is.
      Block Handle = Block::ofBytes(Piece.End - Piece.Begin);
      Integer Distance = Piece.Begin - Each.Memory.Offset;
      if (Distance == 0 || llvm::any_of(Each.Blocks, [&](const Block &Sent) {
            return mustOverlap(Made.constraints(), Sent, Handle, Distance);
          }))
        Heap.escape(Piece.Holds);
    }
  }
}

void Lifetimes::dependOn(const MpiCall &Made, const Value &Result) {
  const Resource &Newest = All.back();
  Status Now = status(Newest);
  if (Newest.Kind == HandleKind::File && Now.is(Stage::Usable) &&
      Now.By == &Made.Site) {
    Now.Flag = Result.Number.symbol();
    update(Newest, Now);
  }
}

void Lifetimes::distrust(const MpiCall &Made, Soundness Judged) {
  // The operation that it starts may not use the memory that it names.
  if (Resource &Newest = All.back();
      Newest.MadeBy && &Newest.site() == &Made.Site)
    Newest.Buffers.clear();
  for (const Argument &Each : Made.arguments())
    if (Each.Formal->Handle != HandleKind::None)
      for (const Operand &Handle : Made.handles(Each))
        if (const Resource *Behind = find(Handle.Holds);
            Behind && (Judged == Soundness::Wrong ||
                       !status(*Behind).is(Stage::Usable))) {
          // What the call was meant to do may never be done.
          Behind->Names.back()->Escaped = true;
          update(*Behind, {});
        }
  // A free that is refused leaves the handle as it was.
  if (Made.Called.Does == Effect::FreeHandle && Judged == Soundness::Wrong)
    if (const Argument &Freed = Made.arguments().front(); Freed.entryType())
      Heap.forget(Freed.Holds, Freed.entryType()->Size);
  // Every later call would be as wrong.
  if (Made.Called.Does != Effect::Finalize &&
      !status(library()).is(Stage::Usable))
    update(library(), {});
}

void Lifetimes::passUnseen(bool MayNotReturn) {
  ResourceStates Before = Heap.Now.Resources;
  for (auto [Id, Was] : Before.entries()) {
    const Resource &Each = All[Id];
    if (Id == 0 && Was.is(Stage::Usable) && !Was.MayHaveEnded) {
      Was.MayHaveEnded = true;
      update(Each, Was);
    } else if (Id == 0 ? Was.is(Stage::Inactive) ||
                             (Was.is(Stage::Freed) && MayNotReturn)
                       : !Was.is(Stage::Unknown) && !Was.is(Stage::Freed) &&
                             (!Each.MadeBy ||
                              (Each.Names.empty() && !Each.Window))) {
      // Others may have a handle that came from outside, or need none.
      update(Each, {});
    }
  }
}

void Lifetimes::applyToLibrary(const MpiCall &Made) {
  Status Was = status(library());
  Effect Does = Made.Called.Does;
  if (Does == Effect::Init) {
    All.front().MadeBy = &Made.Called;
    All.front().MadeAt = Made.Context.placeOf(Made.Site);
    set(library(), Stage::Usable, Made.Site);
  } else if (Does == Effect::Finalize) {
    findOutliving(Made);
    forget();
    set(library(), Stage::Freed, Made.Site);
  } else if (const Argument *Flag = Made.argument(Role::Flag);
             Flag->entryType() && !Was.is(Stage::Unknown)) {
    bool AsksForEnd = Does == Effect::Finalized;
    bool Has = AsksForEnd ? Was.is(Stage::Freed) : !Was.is(Stage::Inactive);
    if (!AsksForEnd || !Was.MayHaveEnded)
      Heap.store(Flag->Holds, Value::integer(Has), *Flag->entryType(),
                 &Made.Site);
  }
}

void Lifetimes::commit(const MpiCall &Made) {
  Value Handle = Made.entry(Made.arguments().front(), 0).Holds;
  const Resource *Type = find(Handle);
  if (Type && status(*Type).is(Stage::Uncommitted))
    set(*Type, Stage::Usable, Made.Site);
  else if (Type ? !status(*Type).is(Stage::Usable) : !Handle.Named)
    forget(HandleKind::Datatype);
}

void Lifetimes::release(const MpiCall &Made) {
  const Argument &Given = Made.arguments().front();
  HandleKind Kind = Given.Formal->Handle;
  HandledRequests |= Kind == HandleKind::Request;
  detach(Made);
  const Resource *Freed = adopt(Made.entry(Given, 0).Holds, Kind);
  // A handle from outside may be a copy of one whose end matters to others.
  if ((!Freed || !Freed->MadeBy) &&
      (Kind == HandleKind::Request || Kind == HandleKind::Window))
    forget(Kind);
  if (Freed) {
    if (status(*Freed).ActiveAmong)
      forgetAmongOthers();
    if (Freed->wasAwaitedInVain() && status(*Freed).is(Stage::Inactive))
      report(ResourceFault::Kind::NeverStarted, *Freed, Freed->WaitedBy);
    set(*Freed, Stage::Freed, Made.Site);
  }
  storeNull(Made, Given, 0);
}

void Lifetimes::apply(const MpiCall &Made) {
  switch (Made.Called.Does) {
  case Effect::Init:
  case Effect::Finalize:
  case Effect::Initialized:
  case Effect::Finalized:
    applyToLibrary(Made);
    break;
  case Effect::TypeCommit:
    commit(Made);
    break;
  case Effect::FreeHandle:
    release(Made);
    break;
  case Effect::CompleteAll:
  case Effect::CompleteAny:
  case Effect::CompleteSome:
  case Effect::RequestStatus:
  case Effect::Cancel:
    complete(Made);
    break;
  case Effect::Start:
    startRequests(Made);
    break;
  case Effect::PartitionReady:
    markReady(Made);
    break;
  case Effect::BufferAttach:
    attach(Made, Stage::Usable);
    break;
  case Effect::SplitBegin:
    attach(Made, Stage::Active);
    break;
  case Effect::BufferDetach:
  case Effect::SplitEnd:
    detach(Made);
    break;
  case Effect::FreeMemory:
    if (const Object *Freed = Made.arguments().front().Holds.Target)
      touch(*Freed, ResourceFault::Kind::Released, &Made.Site);
    break;
  default:
    if (Made.Called.Kind == mpi::Family::OneSided)
      Made.footprints().empty() ? synchronize(Made) : transfer(Made);
    // What is converted for another language may be used and freed there.
    if (!Made.Called.ReturnsError)
      for (const Argument &Each : Made.arguments())
        Heap.escape(Each.Holds);
  }
}

} // namespace mpitidy::engine
