#include "lib/engine/runtime/CommunicatorConstructors.h"

#include "lib/engine/runtime/Topologies.h"

namespace mpitidy::engine {

using mpi::Effect;
using mpi::HandleKind;
using mpi::Meaning;
using mpi::Role;
using Kind = Communicator::Kind;

/// The rank's part in the call, if all members have made it; or null.
static const Operation *matchedPart(const Runtime &Mpi) {
  const Operation *Own = Mpi.Link ? Mpi.Link->collective() : nullptr;
  return Own && Own->State == Operation::Progress::Matched ? Own : nullptr;
}

/// Empty unless the colours of all ranks are known, and the keys of those with
/// this rank's colour.
static std::vector<int> membersOfSplit(const Operation &Own) {
  if (Own.Among->Boundary != 0)
    return {};
  std::vector<const Operation *> Alike;
  for (const Operation *Each : Own.At->Parts) {
    bool IsAlike = Each->Color == Own.Color;
    if (IsAlike ? !Each->Key.constant()
                : !Each->Color.constant() || !Own.Color.constant())
      return {};
    if (IsAlike)
      Alike.push_back(Each);
  }
  llvm::stable_sort(Alike, [](const Operation *A, const Operation *B) {
    return A->Key.constant() < B->Key.constant();
  });
  std::vector<int> Members(Alike.size());
  llvm::transform(Alike, Members.begin(), std::mem_fn(&Operation::Rank));
  return Members;
}

static Communicator *split(Runtime &Mpi, const MpiCall &Made, bool &MayBeNull) {
  const Value &Color = Made.argument(Role::Color)->Holds;
  if (Color.means(Meaning::Undefined))
    return nullptr;
  bool IsIntra = Made.Comm->Is == Kind::Intra;
  MayBeNull = Made.range(Color.number()).Low < 0 &&
              Mpi.Unit.valueOf(Meaning::Undefined, {});
  const Operation *Own = matchedPart(Mpi);
  std::vector<int> Members;
  if (Own && !MayBeNull)
    Members = membersOfSplit(*Own);
  if (Members.empty())
    return &Mpi.Comms.createUnknown(IsIntra ? Kind::Intra : Kind::Unknown);
  return Mpi.Comms.createAmong(std::move(Members));
}

/// Empty unless the type is that of shared memory, or there is none.
static std::optional<Communicator *> splitByType(Runtime &Mpi) {
  const Operation *Own = matchedPart(Mpi);
  if (!Own || !Own->Color.constant())
    return std::nullopt;
  if (Own->Color == -1)
    return nullptr;
  std::vector<int> Members = membersOfSplit(*Own);
  if (Members.empty())
    return std::nullopt;
  return Mpi.Comms.createAmong(std::move(Members));
}

/// The remote leader's message, if the call has made an intercommunicator of
/// two known groups; or null.
static const Operation *remoteLeaderOf(const Runtime &Mpi) {
  const Operation *Own = matchedPart(Mpi);
  if (!Own || !Own->Peer)
    return nullptr;
  const Operation *Met =
      Own->At->Parts[Own->Among->placeOf(*Own->Peer)]->RemoteLeader;
  return Met && llvm::none_of(Met->Leads->Members,
                              [&](int Each) {
                                return llvm::is_contained(Own->Among->Members,
                                                          Each);
                              })
             ? Met
             : nullptr;
}

static Communicator *connect(Runtime &Mpi, const MpiCall &Made,
                             bool &MayBeNull) {
  const Operation *Leader = remoteLeaderOf(Mpi);
  if (!Leader || Made.Comm->Members.empty())
    return &Mpi.Comms.createUnknown(Kind::Inter);
  MayBeNull = false;
  Communicator *Both = Mpi.Comms.createAmong(Made.Comm->Members);
  Both->Is = Kind::Inter;
  Both->Remote = Leader->Leads->Members;
  Both->Peers = Integer(std::ssize(Both->Remote)).with(FromSize);
  return Both;
}

/// If both groups ask for the same end, the library chooses their order.
static Communicator *merge(Runtime &Mpi, bool &MayBeNull) {
  const Operation *Own = matchedPart(Mpi);
  if (!Own || Own->Among->Boundary == 0)
    return &Mpi.Comms.createUnknown(Kind::Unknown);
  const std::optional<std::int64_t> First =
      Own->At->Parts.front()->Key.constant();
  const std::optional<std::int64_t> Last =
      Own->At->Parts.back()->Key.constant();
  if (!First || !Last || (First == 0) == (Last == 0))
    return &Mpi.Comms.createUnknown(Kind::Intra);
  std::vector<int> Members = Own->Among->Members;
  if (First != 0)
    std::ranges::rotate(Members, Members.begin() + static_cast<std::ptrdiff_t>(
                                                       Own->Among->Boundary));
  MayBeNull = false;
  return Mpi.Comms.createAmong(std::move(Members));
}

/// Null if this rank gets `MPI_COMM_NULL`.
static Communicator *constructCommunicator(Runtime &Mpi, const MpiCall &Made,
                                           bool &MayBeNull) {
  Effect Does = Made.Called.Does;
  if (Does == Effect::IntercommCreate)
    return connect(Mpi, Made, MayBeNull);
  if (!Made.Comm)
    return &Mpi.Comms.createUnknown(Kind::Unknown);
  if (isMerge(Made.Called))
    return merge(Mpi, MayBeNull);
  std::optional<Communicator *> Known;
  if (Made.Called.Makes == mpi::Topology::Graph)
    Known = createGraph(Mpi, Made);
  else if (Made.argument(Role::Key) && Does != Effect::CommSplit)
    Known = splitByType(Mpi);
  if (Known) {
    MayBeNull = false;
    return *Known;
  }
  const Communicator &Parent = *Made.Comm;
  switch (Does) {
  case Effect::CommDup:
    MayBeNull = false;
    return Made.Comm;
  case Effect::CommSplit:
    return split(Mpi, Made, MayBeNull);
  case Effect::CartCreate:
    return createCartesian(Mpi, Made, MayBeNull);
  case Effect::CartSub:
    MayBeNull = false;
    return cutCartesian(Mpi, Made);
  case Effect::GraphCreate:
  case Effect::GraphCreateAdjacent: {
    MayBeNull = false;
    Communicator &Graph = Mpi.Comms.createUnknown(Kind::Intra);
    Graph.Peers = Graph.Size = Parent.Size;
    Graph.Members = Parent.Members;
    if (!Parent.Members.empty())
      Graph.Rank = Parent.Rank;
    if (Does == Effect::GraphCreateAdjacent)
      readAdjacent(Made, Graph);
    return &Graph;
  }
  case Effect::CommCreate:
    if (const Resource *Group =
            Mpi.Lives.find(Made.argument(Role::Group)->Holds);
        Group && Group->Members && !Parent.Members.empty() &&
        Parent.Remote.empty()) {
      MayBeNull = false;
      return Mpi.Comms.createAmong(*Group->Members);
    }
    [[fallthrough]];
  default:
    return &Mpi.Comms.createUnknown(Parent.Is == Kind::Intra ? Kind::Intra
                                                             : Kind::Unknown);
  }
}

/// The handle for a rank that the new communicator leaves out.
static Value nullCommunicator(Runtime &Mpi, const MpiCall &Made) {
  Value Null =
      constantMeaning(Mpi.Heap, Mpi.Unit, Meaning::Null, HandleKind::Comm);
  Null.Origin = &Made.Site;
  // A program that names the null handle or `MPI_UNDEFINED` expects ranks to be
  // left out, so it does not assume a process count at which none is.
  bool Expects = Made.argument(Role::Color) ||
                 Mpi.Unit.valueOf(Meaning::Null, HandleKind::Comm);
  if (const Argument *Grid = Made.argument(Role::Grid))
    Expects &= llvm::any_of(Made.entries(*Grid), [](const Operand &Each) {
      return Each.Holds.Number.has(FromSize);
    });
  if (Expects)
    Null.Number = Null.Number.with(FromSize);
  return Null;
}

/// Where the colour is `MPI_UNDEFINED` on one side of a join, the new handle is
/// null on that side.
static void inheritGate(Runtime &Mpi, const MpiCall &Made,
                        const Argument &Output) {
  const Argument *Color = Made.argument(Role::Color);
  const Symbol *Joined = Color ? Color->Holds.joined() : nullptr;
  const Alternatives *Colors = Mpi.Heap.alternativesOf(Joined);
  auto IsUndefined = [](const Alternative &Each) {
    return Each.Holds.means(Meaning::Undefined);
  };
  if (!Colors || llvm::none_of(*Colors, IsUndefined))
    return;
  Value Handle = Made.scalar(Output);
  Alternatives Handles = *Colors;
  for (Alternative &Each : Handles)
    Each.Holds = IsUndefined(Each) ? nullCommunicator(Mpi, Made) : Handle;
  Handle.Actual = &Mpi.Heap.choose(*Joined->Chosen->By, std::move(Handles));
  if (Mpi.resource(Handle))
    Mpi.answer(&Output, Handle);
}

void createCommunicator(Runtime &Mpi, const MpiCall &Made,
                        const Argument &Output) {
  bool MayBeNull = true;
  Communicator *Comm = constructCommunicator(Mpi, Made, MayBeNull);
  if (!Comm) {
    Mpi.answer(&Output, nullCommunicator(Mpi, Made));
    return;
  }
  if (Comm != Made.Comm) {
    Comm->Shape = Made.Called.Makes;
    // A group may come from a session that is out of view.
    Comm->MayBeOfSession = Made.Comm ? Made.Comm->MayBeOfSession
                                     : Made.argument(Role::Group) != nullptr;
    if (const Argument *Index = Made.argument(Role::GraphIndex))
      Comm->GraphIndex = Made.constants(*Index);
  }
  Resource &New = Mpi.Lives.create(Made, Output, MayBeNull);
  New.Comm = Comm;
  assignGroup(Mpi, Made, New);
  inheritGate(Mpi, Made, Output);
}

void assignGroup(Runtime &Mpi, const MpiCall &Made, Resource &New) {
  if (!Mpi.Link || !New.Comm || New.Comm->Members.empty())
    return;
  // Both groups of an intercommunicator list their members in one order.
  const auto &[First, Second] =
      std::minmax(New.Comm->Members, New.Comm->Remote);
  std::vector<int> Members = First;
  llvm::append_range(Members, Second);
  const Operation *Own = Mpi.Link->collective();
  if (const Operation *Leader = remoteLeaderOf(Mpi)) {
    New.Shared =
        &Mpi.Link->Net.localGroup(*Leader->Among, Members, Mpi.Plan.Rank);
  } else if (Own) {
    New.Shared = &Mpi.Link->Net.derivedGroup(*Own->At, Members);
  } else if (const CommGroup *Parent = Mpi.Comms.groupOf(Made).first;
             Parent && !Made.Called.IsCollective) {
    // The other members would wait in vain for a rank that may not make it.
    if (!Made.Context.IsDefinite)
      Mpi.Link->Net.abandon("it is not certain which ranks make a communicator",
                            &Made.Site);
    New.Shared = &Mpi.Link->Net.localGroup(*Parent, Members, Mpi.Plan.Rank);
  }
  if (New.Shared)
    New.Shared->Boundary = First.size();
  if (matchedPart(Mpi) && New.Kind == HandleKind::Window)
    for (const Operation *Each : Own->At->Parts)
      New.Exposures.push_back({Each->Data.Count, Each->Key});
}

} // namespace mpitidy::engine
