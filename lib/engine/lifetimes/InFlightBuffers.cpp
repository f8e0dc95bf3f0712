// Memory that MPI goes on using, and what the program does to it meanwhile.

#include "lib/engine/events/Overlap.h"
#include "lib/engine/lifetimes/Lifetimes.h"

namespace mpitidy::engine {

using ir::Builtin;
using Act = ResourceFault::Kind;

/// Of the operations on one object, an access is held against the newest.
constexpr std::size_t MostUsers = 64;

void Lifetimes::holdBuffers(const MpiCall &Made, Resource &User) {
  for (const Footprint &Each : Made.footprints()) {
    Object *Target = Each.Buffer->Holds.Target;
    if (!Target || Each.Matters != Significance::Sure ||
        (Each.Type && Each.Type->HasAddresses))
      continue;
    InFlightBuffer &InFlight = User.Buffers.emplace_back(
        InFlightBuffer{Target, Each.Memory.Offset, Each.Blocks});
    if (Each.Rule->Partner &&
        !Made.arguments()[*Each.Rule->Partner].Holds.Named)
      InFlight.Partner = Made.arguments()[*Each.Rule->Partner].Holds.number();
    InFlight.Name = Each.Memory.Name;
    // A broadcast at a rank that is not known may be the root's.
    InFlight.IsWritten =
        Each.Receives &&
        (!Each.Sends || Each.Rule->Moves == mpi::Transfer::Flow::Both);
    InFlight.IsShared = !Each.TypeHandle ||
                        Each.Rule->Form == mpi::Transfer::Shape::Partitioned;
    Target->WasInFlight = true;
    Users[Target].push_back(&User);
  }
}

/// The counts, displacements and datatypes of a collective.
void Lifetimes::holdArrays(const MpiCall &Made, Resource &User) {
  // mpi4py passes copies, and keeps them itself.
  if (Unit.unit().WrittenIn == ir::SourceLanguage::Python)
    return;
  for (const Argument &Each : Made.arguments()) {
    Object *Target = Each.Holds.Target;
    if (!Each.Formal->IsKept || Each.Formal->Passed != mpi::Passing::Array ||
        !Target || !Each.entryType() || Each.Matters != Significance::Sure)
      continue;
    Region In = Made.region(Each);
    User.Buffers.push_back({.Target = Target,
                            .Offset = In.Offset,
                            .Blocks = {Block::ofBytes(Made.entriesNeeded(Each) *
                                                      Each.entryType()->Size)},
                            .Name = In.Name,
                            .IsFixed = true});
    Target->WasInFlight = true;
    Users[Target].push_back(&User);
  }
}

/// The first handle that the call is given, and its kind.
static std::pair<Value, mpi::HandleKind> holderIn(const MpiCall &Made) {
  for (const Argument &Each : Made.arguments())
    if (Each.Formal->Handle != mpi::HandleKind::None)
      return {Made.scalar(Each), Each.Formal->Handle};
  return {};
}

void Lifetimes::attach(const MpiCall &Made, Stage Is) {
  Resource &Kept = make(mpi::HandleKind::None, &Made);
  std::tie(Kept.Holder, Kept.HolderKind) = holderIn(Made);
  holdBuffers(Made, Kept);
  update(Kept, {.Is = Is,
                .By = &Made.Site,
                .Since = Here.moment(),
                .HoldsBuffers = true});
}

void Lifetimes::detach(const MpiCall &Made) {
  auto [Given, Kind] = holderIn(Made);
  // A handle from outside may be a copy of any other.
  auto IsKnown = [&](const Value &Handle) {
    return Handle.Named || (find(Handle) && find(Handle)->MadeBy);
  };
  ResourceStates Before = Heap.Now.Resources;
  for (const auto &[Id, Was] : Before.entries()) {
    const Resource &Each = All[Id];
    if (Was.HoldsBuffers && Each.Kind == mpi::HandleKind::None &&
        Each.HolderKind == Kind &&
        (!IsKnown(Given) || !IsKnown(Each.Holder) || Given.sameAs(Each.Holder)))
      update(Each, {});
  }
}

bool Lifetimes::hasBuffersInFlight() const {
  return llvm::any_of(Heap.Now.Resources.entries(), [&](const auto &Entry) {
    return Entry.second.is(Stage::Active) && Entry.second.HoldsBuffers &&
           !All[Entry.first].Buffers.empty() &&
           status(All[Entry.first]).HoldsBuffers;
  });
}

void Lifetimes::reportConflict(
    const Object &Target, Act How, const ir::Node *Use,
    llvm::function_ref<bool(const InFlightBuffer &)> Hits) {
  if (!Heap.Now.Live)
    return;
  for (const Resource *Each :
       llvm::ArrayRef(Users[&Target]).take_back(MostUsers)) {
    Status Now = status(*Each);
    bool IsAtRest = Now.is(Stage::Inactive);
    if (!(Now.HoldsBuffers || IsAtRest) ||
        (Each->Window && (Each->Window->hasEscaped() ||
                          status(*Each->Window).is(Stage::Freed) ||
                          status(*Each->Window).is(Stage::Unknown))))
      continue;
    for (const InFlightBuffer &InFlight : Each->Buffers) {
      bool IsAllowed = (How == Act::Read && !InFlight.IsWritten) ||
                       (InFlight.IsShared && How <= Act::Written);
      // Memory may go once the last round is over. If it is freed before that,
      // the next start finds out.
      if (IsAtRest)
        IsAllowed |= !InFlight.IsFixed || How == Act::Released ||
                     (How == Act::Expired && Each->WasStarted);
      if (InFlight.Target == &Target && !IsAllowed &&
          Heap.Now.Known.range(InFlight.Partner).High >= 0 && Hits(InFlight) &&
          report(How, *Each, Use, &InFlight))
        return;
    }
  }
}

static bool overlaps(const Constraints &Known, const InFlightBuffer &InFlight,
                     const Integer &Offset, const Block &Touched) {
  return llvm::any_of(InFlight.Blocks, [&](const Block &Each) {
    return mustOverlap(Known, Each, Touched, Offset - InFlight.Offset);
  });
}

void Lifetimes::touchBytes(const Value &At, const Integer &Bytes, Act How,
                           const ir::Node &Use) {
  const Constraints &Known = Heap.Now.Known;
  reportConflict(*At.Target, How, &Use, [&](const InFlightBuffer &InFlight) {
    return overlaps(Known, InFlight, Known.simplify(At.Number),
                    Block::ofBytes(Bytes));
  });
}

void Lifetimes::touch(const MpiCall &Made) {
  for (const Footprint &Each : Made.footprints()) {
    const Object *Target = Each.Memory.Target;
    // A persistent request uses its buffer only once it is started.
    if (!Target || !Target->WasInFlight || !Each.TypeHandle ||
        Each.Matters != Significance::Sure ||
        Made.Called.Runs == mpi::Mode::Persistent)
      continue;
    bool Writes =
        Each.Receives &&
        (!Each.Sends || Each.Rule->Moves == mpi::Transfer::Flow::Both);
    // Of two partners that are not known, one may always be `MPI_PROC_NULL`.
    bool MayBeIdle =
        Each.Rule->Partner &&
        !Made.arguments()[*Each.Rule->Partner].Holds.Named &&
        Made.range(Made.arguments()[*Each.Rule->Partner].Holds.number()).Low <
            0;
    reportConflict(*Target, Writes ? Act::Written : Act::Read, &Made.Site,
                   [&](const InFlightBuffer &InFlight) {
                     if (MayBeIdle && Made.range(InFlight.Partner).Low < 0 &&
                         Unit.valueOf(mpi::Meaning::ProcNull, {}))
                       return false;
                     return llvm::any_of(
                         Each.Blocks, [&](const Block &Touched) {
                           return overlaps(Made.constraints(), InFlight,
                                           Each.Memory.Offset, Touched);
                         });
                   });
  }
}

void Lifetimes::touch(const Object &Whole, Act How, const ir::Node *Use) {
  if (Whole.WasInFlight)
    reportConflict(Whole, How, Use, [&](const InFlightBuffer &InFlight) {
      return llvm::any_of(InFlight.Blocks, [&](const Block &Each) {
        return Heap.Now.Known.range(Each.Count).High > 0;
      });
    });
}

void Lifetimes::touchList(const ir::Node &Site, llvm::ArrayRef<Value> Given) {
  ir::Type Pointer{
      .Kind = ir::TypeKind::Pointer, .Size = 8, .Element = Site.Element};
  const Object *Elements = Heap.load(Given[0], Pointer).Target;
  std::int64_t Stride = Site.Element->Size;
  if (Site.is(Builtin::ListAssign))
    touch(Given[1], Given[2].number() * Stride, Act::Read, Site);
  if (!Elements || !Elements->WasInFlight)
    return;
  if (Site.is(Builtin::ListAssign)) {
    touch(*Elements, Act::Written, &Site);
    return;
  }
  bool Grows = Site.is(Builtin::ListAppend) ||
               Heap.Now.Known
                       .range(Given[1].number() * Stride -
                              Heap.contents(*Elements)->Bytes)
                       .Low > 0;
  if (Grows && Elements->is(Object::Kind::Elements) && !Elements->MayHaveRoom &&
      !Elements->Escaped && !Elements->IsShared && Elements->Spare == 0)
    touch(*Elements, Act::Moved, &Site);
}

void Lifetimes::touch(const ir::Node &Site, llvm::ArrayRef<Value> Given) {
  bool Frees = Site.is(Builtin::Free) || Site.is(Builtin::Reallocate);
  if (Frees && Given[0].Target && All.size() > 1) {
    bool IsDestructor = Site.Implicit && Site.is(Builtin::Free);
    Act How = Site.is(Builtin::Free) ? Act::Released : Act::Moved;
    touch(*Given[0].Target, IsDestructor ? Act::Expired : How, &Site);
    if (Site.is(Builtin::Free) && !Given[0].Target->IsShared)
      Heap.modify(*Given[0].Target).FreedBy = &Site;
  }
  if (Users.empty())
    return;
  auto Elements = [&] { return Given[1].number() * Site.Element->Size; };
  switch (Site.Does) {
  case Builtin::Copy:
    touch(Given[1], Given[2].number(), Act::Read, Site);
    [[fallthrough]];
  case Builtin::SetBytes:
    touch(Given[0], Given[2].number(), Act::Written, Site);
    break;
  case Builtin::Fill:
  case Builtin::Iota:
    touch(Given[0], Elements(), Act::Written, Site);
    break;
  case Builtin::InclusiveScan:
  case Builtin::ExclusiveScan:
    touch(Given[2], Elements(), Act::Written, Site);
    [[fallthrough]];
  case Builtin::Sum:
  case Builtin::Read:
    touch(Given[0], Elements(), Act::Read, Site);
    break;
  case Builtin::Overwrite:
    if (Site.WritesFirst)
      touch(Given[0], 1, Act::Written, Site);
    break;
  case Builtin::StringLength:
    touch(Given[0], 1, Act::Read, Site);
    break;
  case Builtin::ListResize:
  case Builtin::ListReserve:
  case Builtin::ListAppend:
  case Builtin::ListAssign:
    touchList(Site, Given);
    break;
  default:
    break;
  }
}

} // namespace mpitidy::engine
