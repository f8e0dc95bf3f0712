#include "lib/engine/lifetimes/InFlightBuffers.h"

#include "lib/analysis/Guards.h"
#include "lib/analysis/LanguageTraits.h"
#include "lib/engine/Limits.h"
#include "lib/engine/events/Overlap.h"
#include "lib/engine/memory/Accesses.h"

namespace mpitidy::engine {

using ir::Builtin;
using Access = ResourceFault::Kind;

/// A broadcast at an unknown rank may be the root's, which only reads.
static bool certainlyWrites(const Footprint &Touched) {
  return Touched.Receives &&
         (!Touched.Sends || Touched.Rule->Moves == mpi::Transfer::Flow::Both);
}

/// Returns the rank at the other end, or 0 if there is none or it is a named
/// constant.
static Integer partnerOf(const MpiCall &Made, const Footprint &Touched) {
  if (!Touched.Rule->Partner)
    return 0;
  const Value &Partner = Made.arguments()[*Touched.Rule->Partner].Holds;
  return Partner.Named ? Integer(0) : Partner.number();
}

void InFlightBuffers::hold(Resource &User, InFlightBuffer InFlight) {
  assert(InFlight.Target && "only known memory is followed");
  InFlight.Target->WasInFlight = true;
  Users[InFlight.Target].push_back(&User);
  User.Buffers.push_back(std::move(InFlight));
}

/// Says why the memory cannot be followed while it is in flight, or returns
/// null.
static const char *whyNotFollowed(const Footprint &Touched) {
  if (!Touched.Buffer->Holds.Target)
    return "it is not known what the pointer points to";
  if (Touched.Matters != Significance::Sure)
    return "this rank may not use it";
  if (Touched.Type && Touched.Type->HasAddresses)
    return "its datatype holds absolute addresses";
  return nullptr;
}

void InFlightBuffers::holdBuffers(const MpiCall &Made, Resource &User) {
  for (const Footprint &Each : Made.footprints()) {
    if (const char *Why = whyNotFollowed(Each)) {
      if (Each.Matters != Significance::None)
        Table.Log.note(User, &Made.Site,
                       "is followed without its argument '" +
                           Each.Buffer->Formal->Name + "': " + Why);
      continue;
    }
    hold(User,
         {.Target = Each.Buffer->Holds.Target,
          .Offset = Each.Memory.Offset,
          .Blocks = Each.Blocks,
          .Partner = partnerOf(Made, Each),
          .Name = Each.Memory.Name,
          .IsWritten = certainlyWrites(Each),
          .IsShared = !Each.TypeHandle ||
                      Each.Rule->Form == mpi::Transfer::Shape::Partitioned});
  }
}

void InFlightBuffers::holdArrays(const MpiCall &Made, Resource &User) {
  if (analysis::traitsOf(Unit.unit()).CopiesArgumentArrays)
    return;
  for (const Argument &Each : Made.arguments()) {
    Object *Target = Each.Holds.Target;
    if (!Each.Formal->IsKept || Each.Formal->Passed != mpi::Passing::Array ||
        !Target || !Each.entryType() || Each.Matters != Significance::Sure)
      continue;
    Region In = Made.region(Each);
    hold(User, {.Target = Target,
                .Offset = In.Offset,
                .Blocks = {Block::ofBytes(Made.entriesNeeded(Each) *
                                          Each.entryType()->Size)},
                .Name = In.Name,
                .IsFixed = true});
  }
}

/// Returns the first handle that the call is given, and its kind.
static std::pair<Value, mpi::HandleKind> holderIn(const MpiCall &Made) {
  for (const Argument &Each : Made.arguments())
    if (Each.Formal->Handle != mpi::HandleKind::None)
      return {Made.scalar(Each), Each.Formal->Handle};
  return {};
}

void InFlightBuffers::attach(const MpiCall &Made, Stage Is) {
  Resource &Kept = Table.add(mpi::HandleKind::None, &Made);
  std::tie(Kept.Holder, Kept.HolderKind) = holderIn(Made);
  holdBuffers(Made, Kept);
  Status First = Table.startedBy(Made.Site, Is);
  First.HoldsBuffers = true;
  Table.update(Kept, First);
}

void InFlightBuffers::detach(const MpiCall &Made) {
  auto [Given, Kind] = holderIn(Made);
  // A handle from outside may be a copy of any other.
  auto IsKnown = [&](const Value &Handle) {
    return Handle.Named || (Table.find(Handle) && Table.find(Handle)->MadeBy);
  };
  ResourceStates Before = Table.snapshot();
  for (const auto &[Id, Was] : Before.entries()) {
    const Resource &Each = Table[Id];
    if (Was.HoldsBuffers && Each.Kind == mpi::HandleKind::None &&
        Each.HolderKind == Kind &&
        (!IsKnown(Given) || !IsKnown(Each.Holder) || Given.sameAs(Each.Holder)))
      Table.update(Each, {});
  }
}

bool InFlightBuffers::any() const {
  return llvm::any_of(Heap.Now.Resources.entries(), [&](const auto &Entry) {
    return Entry.second.is(Stage::Active) && Entry.second.HoldsBuffers &&
           !Table[Entry.first].Buffers.empty() &&
           (Table.operationStatus(Table[Entry.first]).HoldsBuffers ||
            Table.isActiveIfStarted(Table[Entry.first]));
  });
}

/// Whether the program may do that to the buffer while its user is in `Now`.
static bool isAllowed(Access How, const InFlightBuffer &InFlight,
                      const Resource &User, const Status &Now) {
  if ((How == Access::Read && !InFlight.IsWritten) ||
      (InFlight.IsShared && How <= Access::Written))
    return true;
  // The memory of an inactive persistent request may be released after its last
  // use. If the request is started again, that start reports the fault.
  return Now.is(Stage::Inactive) &&
         (!InFlight.IsFixed || How == Access::Released ||
          (How == Access::Expired && User.WasStarted));
}

void InFlightBuffers::reportConflict(
    const Object &Target, Access How, const ir::Node *Use,
    llvm::function_ref<bool(const InFlightBuffer &)> Hits) {
  if (!Heap.Now.Live)
    return;
  Table.traceLosses(Use);
  llvm::ArrayRef<const Resource *> All = Users[&Target];
  if (All.size() > limits::UsersOfObject)
    Table.Log.note(*All.front(), Use,
                   "is not compared with this access: only the " +
                       llvm::Twine(limits::UsersOfObject) +
                       " newest operations on an object are");
  for (const Resource *Each : All.take_back(limits::UsersOfObject)) {
    Status Now = Table.operationStatus(*Each);
    if (Status Stored = Heap.Now.Resources.find(Each->Id);
        Stored.IsPartial && How == Access::Written && !Stored.TouchedBy &&
        Table.isActiveIfStarted(*Each) &&
        llvm::any_of(Each->Buffers, [&](const InFlightBuffer &InFlight) {
          return InFlight.Target == &Target &&
                 !isAllowed(How, InFlight, *Each, Stored) && Hits(InFlight);
        })) {
      Stored.TouchedBy = Use;
      Table.update(*Each, Stored);
    }
    // A loop that counts to its end cannot leave by the condition of a start,
    // and outside loops a scope ends whatever that condition was.
    if (Now.is(Stage::Unknown) && How >= Access::Released &&
        Table.isActiveIfStarted(*Each) &&
        (!Each->Iterations.isLost() ||
         (How == Access::Expired && !analysis::isInLoop(Each->MadeAt))))
      Now = Heap.Now.Resources.find(Each->Id);
    if (!Now.HoldsBuffers && !Now.is(Stage::Inactive))
      continue;
    if (const Resource *Window = Each->Window;
        Window &&
        (Window->hasEscaped() || Table.status(*Window).is(Stage::Freed) ||
         Table.status(*Window).is(Stage::Unknown))) {
      Table.Log.note(*Each, Use,
                     "is not compared with this access: its window is freed "
                     "or not followed");
      continue;
    }
    for (const InFlightBuffer &InFlight : Each->Buffers) {
      if (InFlight.Target != &Target || isAllowed(How, InFlight, *Each, Now) ||
          Heap.Now.Known.range(InFlight.Partner).High < 0)
        continue;
      if (!Hits(InFlight))
        Table.Log.note(*Each, Use,
                       "uses the same object as this access, but they are not "
                       "known to overlap");
      else if (Faults.report(How, *Each, Use, &InFlight))
        return;
    }
  }
}

/// Whether the program keeps the two requests apart, and so expects both to be
/// active at once.
static bool areKeptApart(const Resource &Earlier, const Resource &Later) {
  return Earlier.Home != Later.Home || Earlier.Slot != Later.Slot ||
         Earlier.Names.front()->WasRead;
}

void InFlightBuffers::findReuse(const Resource &Again) {
  for (const InFlightBuffer &InFlight : Again.Buffers) {
    for (const Resource *Each : llvm::ArrayRef(Users[InFlight.Target])
                                    .take_back(limits::UsersOfObject)) {
      const ir::Node *Use = Heap.Now.Resources.find(Each->Id).TouchedBy;
      if (!Use || Each->MadeAt != Again.MadeAt ||
          !Table.isActiveIfStarted(*Each) || !areKeptApart(*Each, Again) ||
          llvm::none_of(Each->Buffers, [&](const InFlightBuffer &Earlier) {
            return Earlier.Target == InFlight.Target &&
                   Earlier.Offset == InFlight.Offset;
          }))
        continue;
      if (analysis::mayRunOnce(Again.MadeAt))
        Table.Log.note(*Each, Use,
                       "is not compared with this access: the condition "
                       "around its call may hold in one iteration only");
      else
        Faults.reportProved(Access::Written, *Each, *Use, &InFlight);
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

void InFlightBuffers::accessBytes(const Value &At, const Integer &Bytes,
                                  Access How, const ir::Node &Use) {
  const Constraints &Known = Heap.Now.Known;
  reportConflict(*At.Target, How, &Use, [&](const InFlightBuffer &InFlight) {
    return overlaps(Known, InFlight, Known.simplify(At.Number),
                    Block::ofBytes(Bytes));
  });
}

void InFlightBuffers::accessByCall(const MpiCall &Made) {
  for (const Footprint &Each : Made.footprints()) {
    const Object *Target = Each.Memory.Target;
    // A persistent request uses its buffer only once it is started.
    if (!Target || !Target->WasInFlight || !Each.TypeHandle ||
        Each.Matters != Significance::Sure ||
        Made.Called.Runs == mpi::Mode::Persistent)
      continue;
    bool Writes = certainlyWrites(Each);
    // Of two partners that are not known, one may always be `MPI_PROC_NULL`.
    bool MayBeIdle = Made.range(partnerOf(Made, Each)).Low < 0;
    reportConflict(*Target, Writes ? Access::Written : Access::Read, &Made.Site,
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

void InFlightBuffers::accessWhole(const Object &Whole, Access How,
                                  const ir::Node *Use) {
  if (Whole.WasInFlight)
    reportConflict(Whole, How, Use, [&](const InFlightBuffer &InFlight) {
      return llvm::any_of(InFlight.Blocks, [&](const Block &Each) {
        return Heap.Now.Known.range(Each.Count).High > 0;
      });
    });
}

void InFlightBuffers::accessList(const ir::Node &Site,
                                 llvm::ArrayRef<Value> Given) {
  ir::Type Pointer{
      .Kind = ir::TypeKind::Pointer, .Size = 8, .Element = Site.Element};
  const Object *Elements = Heap.load(Given[0], Pointer).Target;
  std::int64_t Stride = Site.Element->Size;
  if (!Elements || !Elements->WasInFlight)
    return;
  if (Site.is(Builtin::ListAssign)) {
    accessWhole(*Elements, Access::Written, &Site);
    return;
  }
  bool Grows = Site.is(Builtin::ListAppend) ||
               Heap.Now.Known
                       .range(Given[1].number() * Stride -
                              Heap.contents(*Elements)->Bytes)
                       .Low > 0;
  if (Grows && Elements->is(Object::Kind::Elements) && !Elements->MayHaveRoom &&
      !Elements->Escaped && !Elements->IsShared && Elements->Spare == 0)
    accessWhole(*Elements, Access::Moved, &Site);
}

void InFlightBuffers::accessByBuiltin(const ir::Node &Site,
                                      llvm::ArrayRef<Value> Given) {
  bool Frees = Site.is(Builtin::Free) || Site.is(Builtin::Reallocate);
  if (Frees && Given[0].Target && Table.nextId() > LibraryId + 1) {
    bool IsDestructor = Site.Implicit && Site.is(Builtin::Free);
    // The pointer may be null on just the paths that have started an operation.
    if (Given[0].MaybeNull)
      for (const Resource *Each : Users.lookup(Given[0].Target))
        if (Each->hasEscaped() && Heap.Now.Resources.find(Each->Id).IsPartial)
          Table.forget(*Each, &Site, "the pointer to its buffer may be null");
    Access How = Site.is(Builtin::Free) ? Access::Released : Access::Moved;
    accessWhole(*Given[0].Target, IsDestructor ? Access::Expired : How, &Site);
    if (Site.is(Builtin::Free) && !Given[0].Target->IsShared)
      Heap.modify(*Given[0].Target).FreedBy = &Site;
  }
  if (Users.empty())
    return;
  for (const MemoryAccess &Each : accessesOf(Site, Given))
    access(Each.At, Each.Bytes, Each.Writes ? Access::Written : Access::Read,
           Site);
  if (llvm::is_contained({Builtin::ListResize, Builtin::ListReserve,
                          Builtin::ListAppend, Builtin::ListAssign},
                         Site.Does))
    accessList(Site, Given);
}

} // namespace mpitidy::engine
