// Handles, and the effects that all procedures have in common.

#include "lib/engine/runtime/Runtime.h"

#include "lib/engine/devices/DeviceTracker.h"
#include "lib/engine/matching/Delivery.h"
#include "lib/engine/memory/Arithmetic.h"
#include "lib/engine/memory/Builtins.h"
#include "lib/engine/runtime/CommunicatorConstructors.h"
#include "lib/engine/runtime/Groups.h"
#include "lib/engine/runtime/Topologies.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::engine {

using mpi::Effect;
using mpi::HandleKind;
using mpi::Role;

Runtime::Runtime(Memory &Heap, const analysis::ModuleIndex &Unit,
                 const RunPlan &Plan, const Path &Here, Observer &Watcher,
                 RunResult &Ended, Network *Net)
    : MpiLibrary(Unit, Plan, Here, Ended), Heap(Heap),
      Lives(Heap, Unit, Plan, Here, Watcher),
      Races(Heap, Unit, Plan, Here, Watcher, Net), Opened(Heap, Unit, Watcher),
      Attached(Heap, Watcher) {
  Races.add(trackDevices(Races, Lives));
  if (!Net)
    return;
  Link.emplace(Heap, *this, *Net, Plan.Rank);
  Net->Edges.follow(Plan.Rank, Races.Running);
}

const mpi::Constant *Runtime::predefined(const Value &Handle) const {
  if (Handle.Named)
    return Handle.Named->Handle == HandleKind::None ? nullptr : Handle.Named;
  std::optional<std::int64_t> Known =
      Heap.Now.Known.simplify(Handle.number()).constant();
  return Known ? Unit.handleWithValue(*Known) : nullptr;
}

HandleKind Runtime::kindOf(const Value &Handle) const {
  if (Handle.Named)
    return Handle.Named->Handle;
  const Resource *Behind = Lives.find(Handle);
  return Behind && Behind->MadeBy ? Behind->Kind : HandleKind::None;
}

const Datatype *Runtime::datatype(const Value &Handle) {
  if (const mpi::Constant *Named = predefined(Handle))
    return Types.predefined(Named);
  const Resource *Behind = Lives.find(Handle);
  return Behind ? Behind->Type : nullptr;
}

void Runtime::answer(const Argument *Output, const Value &Answer) {
  if (Output && Output->entryType())
    Heap.store(Output->Holds, Answer, *Output->entryType(), Output->Source);
}

void Runtime::answer(const MpiCall &Made, Role Output, const Integer &Answer) {
  if (!Answer.isLost())
    answer(Made.argument(Output), Value::integer(Answer));
}

void Runtime::forgetBuffers(const MpiCall &Made) {
  for (const auto &[Start, Bytes] : Exposed)
    Heap.forget(Start, Bytes);
  for (const Footprint &Each : Made.footprints()) {
    if (!Each.Receives || Each.Matters == Significance::None)
      continue;
    const Value &Start = Each.Buffer->Holds;
    if (Start.means(mpi::Meaning::Bottom) || Start.isNull() ||
        (Each.Type && Each.Type->HasAddresses)) {
      Heap.forgetEscaped();
      Heap.forget(Start);
      continue;
    }
    Integer Bytes = Each.Blocks.size() == 1 && Each.IsComplete &&
                            Each.Blocks[0].begin().constant().value_or(0) >= 0
                        ? Each.Blocks[0].end()
                        : Integer();
    if (Start.Target && Bytes.isLost() && Start.Number != 0)
      Heap.forget(*Start.Target);
    Heap.forget(Start, Bytes);
    // MPI goes on writing to these after the call.
    if (Made.Called.Runs == mpi::Mode::Persistent || !Each.Rule->Datatype) {
      if (llvm::none_of(Exposed, [&](const auto &Known) {
            return Known.first.sameAs(Start) && Known.second == Bytes;
          }))
        Exposed.emplace_back(Start, Bytes);
    }
  }
}

void Runtime::forgetOutputs(const MpiCall &Made) {
  for (const Argument &Each : Made.arguments()) {
    const mpi::Parameter &Formal = *Each.Formal;
    if (Formal.Use == mpi::Access::In || Formal.Is == Role::Buffer ||
        (!Each.Holds.Target && Formal.Handle == HandleKind::None))
      continue;
    if (Formal.Passed == mpi::Passing::Untyped &&
        Formal.Entries != mpi::Entry::Pointer)
      Heap.escape(Each.Holds);
    Integer Bytes;
    if (Formal.Entries == mpi::Entry::Pointer)
      Bytes = Each.Source->Ty->Size;
    else if (const ir::Type *Entry = Each.entryType())
      Bytes = Made.entriesNeeded(Each) * Entry->Size;
    Effect Does = Made.Called.Does;
    bool IsFollowed =
        Formal.Use == mpi::Access::InOut &&
        (Formal.Handle == HandleKind::Request || Does == Effect::FreeHandle ||
         Does == Effect::TypeCommit);
    if (Formal.Handle != HandleKind::None && Formal.Use == mpi::Access::Out &&
        Formal.Passed == mpi::Passing::Reference)
      createHandle(Made, Each);
    else if (!IsFollowed)
      Heap.forget(Each.Holds, Bytes);
  }
}

/// What `MPI_Type_get_contents` tells of the datatype that the call makes.
static std::map<mpi::Entry, Integer> envelopeOf(const MpiCall &Made) {
  std::map<mpi::Entry, Integer> Counts;
  for (const Argument &Each : Made.arguments()) {
    const mpi::Parameter &Formal = *Each.Formal;
    if (Formal.Use != mpi::Access::In)
      continue;
    mpi::Entry Kind = Formal.IsWide ? mpi::Entry::Wide : mpi::Entry::Int;
    if (Formal.Handle != HandleKind::None)
      Kind = mpi::Entry::Handle;
    Integer &Total = Counts.try_emplace(Kind, 0).first->second;
    Total =
        Total +
        (Formal.Passed == mpi::Passing::Array ? Made.entriesNeeded(Each) : 1);
  }
  return Counts;
}

void Runtime::createHandle(const MpiCall &Made, const Argument &Output) {
  switch (Output.Formal->Handle) {
  case HandleKind::Comm:
    createCommunicator(*this, Made, Output);
    break;
  case HandleKind::Datatype: {
    const Datatype *Built = Types.construct(Made);
    Resource &New = Lives.create(Made, Output, /*MayBeNull=*/!Built);
    New.Type = Built;
    if (Built && !Made.Called.IsLargeCount)
      New.Envelope = envelopeOf(Made);
    break;
  }
  case HandleKind::Group: {
    // An empty group is the predefined `MPI_GROUP_EMPTY`.
    std::optional<std::vector<int>> Members = groupMadeBy(*this, Made);
    bool MayBeEmpty =
        Made.Called.Does != Effect::CommGroup && (!Members || Members->empty());
    Resource &Group = Lives.create(Made, Output, MayBeEmpty);
    if (Members && Members->empty())
      Lives.set(Group, Stage::Unknown, Made.Site);
    Group.Members = std::move(Members);
    break;
  }
  case HandleKind::Window:
  case HandleKind::File: {
    Resource &New =
        Lives.create(Made, Output, Output.Formal->Handle == HandleKind::File);
    New.Comm = Made.Comm;
    assignGroup(*this, Made, New);
    break;
  }
  default:
    Lives.create(Made, Output,
                 Output.Formal->Handle != HandleKind::Request &&
                     Output.Formal->Handle != HandleKind::Op &&
                     Output.Formal->Handle != HandleKind::Info);
  }
}

/// A count is `MPI_UNDEFINED` if it is no whole number, or does not fit.
void Runtime::answerCount(const MpiCall &Made, const Datatype *Type) {
  const Argument &Result = *Made.argument(Role::Result);
  Effect Does = Made.Called.Does;
  Integer Count;
  bool IsUndefined = false;
  if (Does == Effect::TypeSize && Type) {
    Count = Type->Size.with(FromSizeOf);
  } else if (Does == Effect::PackSize && Type) {
    Count = Made.number(Role::Count) * Type->Size;
  } else if (Does == Effect::GetCount && Link && Type) {
    Integer Bytes = Link->bytesIn(*Made.argument(Role::Status));
    Count = Bytes.exactlyDividedBy(Type->Size);
    IsUndefined =
        Count.isLost() && Bytes.constant() && Type->Size.constant() > 0;
  }
  if (const ir::Type *Entry = Result.entryType(); Entry && Count.constant())
    IsUndefined = !llvm::isIntN(Entry->Size * 8, *Count.constant());
  if (IsUndefined) {
    answer(&Result, constantMeaning(Heap, Unit, mpi::Meaning::Undefined,
                                    HandleKind::None));
  } else if (!Count.isLost() || Does == Effect::TypeSize) {
    answer(Made, Role::Result, Count);
  } else if (Type && Type->Predefined &&
             !Made.isAround(link::Trait::NamesUndefined)) {
    // A program that never names `MPI_UNDEFINED` expects a whole number of
    // elements.
    answer(Made, Role::Result, Heap.Algebra.fresh(Interval::atLeast(0)));
  }
}

void Runtime::accessStatus(const MpiCall &Made) {
  const Argument &Given = *Made.argument(Role::Status);
  const Argument &Other = Made.arguments().back();
  if (!Given.entryType() || !Given.Holds.Target)
    return;
  for (const ir::Field &Each : Given.entryType()->Fields) {
    if (Each.Name != Made.Called.StatusMember)
      continue;
    Value At = Given.Holds.movedBy(Each.Offset);
    if (Made.Called.Does == Effect::StatusSet)
      Heap.store(At, Other.Holds, *Each.Ty, &Made.Site);
    else if (Value Held = Heap.load(At, *Each.Ty);
             Held.is(Value::Kind::Integer))
      answer(&Other, Held);
  }
}

void Runtime::applyEffect(const MpiCall &Made) {
  const Argument *Result = Made.argument(Role::Result);
  const Argument *Asked = Made.argument(Role::Datatype);
  const Datatype *Type = Asked ? datatype(Asked->Holds) : nullptr;
  switch (Made.Called.Does) {
  case Effect::Finalize:
    Finalized = true;
    break;
  case Effect::GetAddress: {
    const Value &Location = Made.argument(Role::Location)->Holds;
    Heap.escape(Location);
    if (Location.Target && Location.Target->Address)
      Location.Target->Address->AddressOf = Location.Target->Id;
    answer(Made, Role::Result, Heap.addressOf(Location));
    break;
  }
  case Effect::Allocate:
    for (const Argument &Each : Made.arguments()) {
      if (Each.Formal->Entries != mpi::Entry::Pointer)
        continue;
      // A window's memory is written from outside, and a shared one runs on
      // into that of the next rank.
      bool IsWindow = Made.argument(Role::Comm) != nullptr;
      if (!IsWindow)
        Heap.store(Each.Holds,
                   allocate(Heap, Made.Site, Made.number(Role::Bytes),
                            Cell::of(Value::uninitialized())),
                   *Each.Source->Ty, &Made.Site);
    }
    break;
  case Effect::TypeSize:
  case Effect::PackSize:
  case Effect::GetCount:
  case Effect::MeasureOrUndefined:
    answerCount(Made, Type);
    break;
  case Effect::StatusGet:
  case Effect::StatusSet:
    accessStatus(Made);
    break;
  case Effect::KeyvalCreate:
    Cached.createKeyval(Made);
    break;
  case Effect::TypeExtent:
    answer(Made, Role::LowerBound, Type ? Type->LowerBound : Integer());
    answer(Made, Role::Extent,
           Type ? Type->Extent.with(FromSizeOf) : Integer());
    break;
  case Effect::TypeTrueExtent:
    if (Type && Type->Map && !Type->Anchor) {
      answer(Made, Role::LowerBound, Type->TrueBegin);
      answer(Made, Role::Extent, Type->TrueEnd - Type->TrueBegin);
    }
    break;
  case Effect::GroupSize:
  case Effect::Measure:
    answer(Result, Value::integer(Heap.Algebra.fresh(Interval::atLeast(0))));
    if (Made.Called.Does == Effect::GroupSize)
      answerAboutGroup(*this, Made);
    break;
  case Effect::GroupRank:
    answerAboutGroup(*this, Made);
    break;
  default:
    Comms.answerQuery(Made);
  }
}

/// Where packing or unpacking leaves its position; lost for any other call.
/// Libraries for processes of one kind add nothing to the data.
static Integer positionAfter(const MpiCall &Made) {
  if (Made.Called.Does != Effect::Pack)
    return {};
  const Datatype *Type = Made.datatype(Made.argument(Role::Datatype)->Holds);
  return Type ? Made.scalar(*Made.argument(Role::Position)).number() +
                    Made.number(Role::Count) * Type->Size
              : Integer();
}

Value Runtime::perform(const MpiCall &Made, CallValidity Judged) {
  const ir::Type &Returned = *Made.Site.Ty;
  Effect Does = Made.Called.Does;
  if (Does == Effect::AddressAdd || Does == Effect::AddressDifference)
    return applyOperator(Heap,
                         Does == Effect::AddressAdd ? ir::Operator::Add
                                                    : ir::Operator::Subtract,
                         Made.arguments()[0].Holds, Made.arguments()[1].Holds,
                         Returned, Returned);

  Races.enter(Made, Judged);
  Integer Position;
  if (Judged == CallValidity::Valid) {
    Lives.touch(Made);
    Opened.show(Made);
    Attached.show(Made);
    Position = positionAfter(Made);
  }
  // `MPI_Finalize` deletes attributes first, while all of MPI still works.
  if (Does == Effect::Finalize)
    Cached.runCallbacks(Made);
  Lives.sendHandles(Made);
  if (Link)
    Link->communicate(Made, Judged);
  // `MPI_Dims_create` reads the array that `forgetOutputs` would forget.
  if (Does == Effect::DimsCreate) {
    if (!createDimensions(*this, Made))
      forgetOutputs(Made);
  } else if (Does == Effect::Init) {
    // The arguments of the program stay the user's to choose.
    if (Made.arguments().size() > 2)
      Heap.forget(Made.arguments().back().Holds, 4);
  } else {
    forgetBuffers(Made);
    forgetOutputs(Made);
    applyEffect(Made);
    answer(Made, Role::Position, Position);
  }
  if (Link)
    Link->deliver(Made);
  for (const Footprint &Each : Made.footprints())
    markRemotePointers(Heap, Made, Each);
  const unsigned NextResource = Lives.nextId();
  Lives.apply(Made);
  Opened.apply(Made, Judged);
  if (Does == Effect::BufferAttach)
    Attached.attach(Made, NextResource);
  if (Does != Effect::Finalize)
    Cached.runCallbacks(Made);
  if (Does == Effect::AttributeSet)
    Cached.set(Made);
  if (Judged != CallValidity::Valid) {
    Lives.distrust(Made, Judged);
    // Forget the data, so that the program's own check of it does not pass for
    // a guard that rejects the world.
    for (const Footprint &Each : Made.footprints())
      if (Each.Receives && Each.Memory.Target)
        Heap.forget(*Each.Buffer->Holds.Target);
  }
  Races.leave(Made, Judged);
  // Errors are fatal by default, and paths that handle them are dropped. Those
  // of files are returned, and programs do go on after them.
  bool Succeeds = Made.Called.ReturnsError &&
                  llvm::none_of(Made.arguments(), [](const Argument &Each) {
                    return Each.Formal->Handle == HandleKind::File;
                  });
  if (Succeeds)
    return Value::integer(0);
  Value Result = Heap.fresh(Returned);
  Lives.dependOn(Made, Result);
  return Result;
}

} // namespace mpitidy::engine
