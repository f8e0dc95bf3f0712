// Describes one rank's part in a collective.

#include "lib/engine/divergence/RankSpecificCalls.h"
#include "lib/engine/matching/Delivery.h"
#include "lib/engine/runtime/CommunicatorConstructors.h"
#include "lib/engine/runtime/Endpoint.h"
#include "lib/engine/runtime/Runtime.h"

namespace mpitidy::engine {

using mpi::Meaning;
using mpi::Role;
using Shape = mpi::Transfer::Shape;

/// What a buffer holds for each of `Peers` ranks.
static std::vector<Payload>
payloadsOf(const MpiCall &Made, const Footprint &Data, std::int64_t Peers) {
  std::vector<Payload> All(Peers);
  for (std::int64_t Peer = 0; Peer < Peers; ++Peer) {
    Payload &Each = All[Peer];
    Each = {Data.Count->Holds.number(), Data.Type, Data.Buffer->Holds};
    Integer Extent = Data.Type ? Data.Type->Extent : Integer();
    if (Data.Rule->Form == Shape::VaryingTypes) {
      Each.Type = Made.datatype(Made.entry(*Data.TypeHandle, Peer).Holds);
      Extent = 1;
    }
    if (Data.isPlaced()) {
      Each.Count = Made.entry(*Data.Count, Peer).Holds.number();
      Each.At = Each.At.movedBy(
          Made.entry(*Data.Displacements, Peer).Holds.number() * Extent);
    } else if (Data.Rule->Form == Shape::PerPeer) {
      Each.At = Each.At.movedBy(Each.Count * Peer * Extent);
    }
  }
  return All;
}

static void describeReduction(const MpiCall &Made, Operation &Part) {
  const Footprint &Sent = Made.footprints().front();
  const Footprint &Received = Made.footprints().back();
  const Value &Op = Made.argument(Role::Op)->Holds;
  Part.Op = Made.predefined(Op);
  Part.HasOwnOp = Made.resource(Op) && Made.resource(Op)->MadeBy;
  bool IsInPlace = Sent.Buffer->Holds.means(Meaning::InPlace);
  Part.Data = {Sent.Count->Holds.number(), Sent.Type,
               (IsInPlace ? Received : Sent).Buffer->Holds};
  if (Sent.Rule->Form == Shape::SumOfCounts && !Sent.Blocks.empty())
    Part.Data.Count = Sent.Blocks.front().Count;
  // Each group gets the other's result, and may divide it in its own way.
  if (Part.Among->Boundary != 0) {
    if (Sent.Rule->Form != Shape::Single)
      Part.Data = {};
    Part.Op = nullptr;
    Part.HasOwnOp = false;
  } else if (Sent.Rule->Form == Shape::Single &&
             Received.Matters == Significance::Sure) {
    Part.Expected = payloadsOf(Made, Received, std::ssize(Part.Among->Members));
  }
}

/// The edges to or from a rank's neighbours, in the order of their blocks.
static std::optional<std::vector<Operation::Edge>>
edgesOf(const Communicator &Comm, bool AreOutgoing) {
  std::vector<Operation::Edge> Edges;
  // What a grid sends in one direction arrives from the opposite one.
  for (std::int64_t Block = 0; Block < 2 * std::ssize(Comm.Grid); ++Block) {
    const std::optional<std::int64_t> Other =
        Comm.neighbor(Block / 2, Block % 2 ? 1 : -1);
    if (!Other)
      return std::nullopt;
    Edges.push_back(
        {*Other < 0 ? -1 : Comm.Members[*Other],
         static_cast<std::size_t>(AreOutgoing ? Block ^ 1 : Block)});
  }
  if (!Edges.empty())
    return Edges;
  const auto &Listed = AreOutgoing ? Comm.Destinations : Comm.Sources;
  if (!Listed)
    return std::nullopt;
  std::map<std::int64_t, std::size_t> Earlier;
  for (const std::int64_t Other : *Listed)
    Edges.push_back({Comm.Members[Other], Earlier[Other]++});
  return Edges;
}

static void describeNeighbors(Memory &Heap, const MpiCall &Made,
                              Operation &Part) {
  if (Made.Comm->Members.empty())
    return;
  auto Sources = edgesOf(*Made.Comm, /*AreOutgoing=*/false);
  auto Destinations = edgesOf(*Made.Comm, /*AreOutgoing=*/true);
  if (!Sources || !Destinations)
    return;
  Part.Sent =
      payloadsOf(Made, Made.footprints().front(), std::ssize(*Destinations));
  Part.Expected =
      payloadsOf(Made, Made.footprints().back(), std::ssize(*Sources));
  Part.Neighbors = {std::move(*Sources), std::move(*Destinations)};
  for (Payload &Each : Part.Sent)
    pack(Heap, Each);
}

void Endpoint::describeData(const MpiCall &Made, Operation &Part) {
  if (Made.argument(Role::Op)) {
    describeReduction(Made, Part);
    pack(Heap, Part.Data);
    return;
  }
  std::int64_t Size = std::ssize(Among->peersOf(Rank));
  bool IsRoot = Part.Peer == Rank;
  bool IsInter = Among->Boundary != 0;
  bool Broadcasts = Made.footprints().size() == 1;
  auto Side = [&](const Footprint &Data, bool Applies) {
    // The root of an intercommunicator has no block of its own.
    bool IsUsed = Data.Buffer->Formal->RootOnly
                      ? IsRoot
                      : !IsInter || !IsRoot || Broadcasts;
    return Applies && IsUsed && !Data.Buffer->Holds.means(Meaning::InPlace)
               ? payloadsOf(Made, Data, Size)
               : std::vector<Payload>();
  };
  const Footprint &Sent = Made.footprints().front();
  Part.MayBeRemote =
      !Broadcasts && Made.Comm->Is == Communicator::Kind::Unknown;
  Part.Sent = Side(Sent, !Broadcasts || IsRoot);
  Part.Expected = Side(Made.footprints().back(), !Broadcasts || !IsRoot);
  if (Sent.Buffer->Holds.means(Meaning::InPlace) && !Part.Expected.empty() &&
      !IsInter) {
    Part.Sent = Part.Expected;
    if (Sent.Rule->Form == Shape::Single)
      llvm::fill(Part.Sent, Part.Expected[Among->placeOf(Rank)]);
  }
  for (Payload &Each : Part.Sent) {
    if (Sent.Rule->Form == Shape::Single && &Each != &Part.Sent.front())
      Each.Values = Part.Sent.front().Values;
    else
      pack(Heap, Each);
  }
  // Nothing passes within one group of an intercommunicator.
  for (std::vector<Payload> *Blocks : {&Part.Sent, &Part.Expected})
    if (IsInter && !Blocks->empty())
      Blocks->insert(Among->placeOf(Rank) < Among->Boundary ? Blocks->begin()
                                                            : Blocks->end(),
                     Among->Members.size() - Size, Payload());
}

void Endpoint::describeRoot(const MpiCall &Made, Operation &Part) {
  const Value &Root = Made.argument(Role::Root)->Holds;
  if (Root.Named && Among->Boundary == 0) {
    Part.Among = nullptr;
    Part.hide("it is on an intercommunicator whose groups are not known");
  } else if (Root.Named) {
    Part.StandsBy = Root.means(Meaning::ProcNull);
    if (Root.means(Meaning::Root))
      Part.Peer = Rank;
  } else if (Root.constant() >= 0) {
    const llvm::ArrayRef<int> Peers = Among->peersOf(Rank);
    if (Root.constant() < std::ssize(Peers))
      Part.Peer = Peers[*Root.constant()];
    if (!Part.Peer && Made.Context.IsDefinite)
      Net.Found.makeVoid("the root is not a rank of the communicator",
                         &Made.Site);
    Part.SuitsAnyCount |= Root.Number.has(FromSize);
  }
}

/// A split by type is one whose colour is the node, and a merge one whose key
/// puts a group first.
void Endpoint::describeSplit(const MpiCall &Made, Operation &Part) {
  const Value &Given = Made.arguments()[1].Holds;
  Part.Key = isMerge(Made.Called) ? Given.number() : Made.number(Role::Key);
  if (Given.means(Meaning::Undefined)) {
    Part.Color = -1;
  } else if (Made.argument(Role::Color)) {
    Part.Color = Given.number();
  } else if (Given.Named == mpi::findConstant("MPI_COMM_TYPE_SHARED")) {
    Part.Color = Rank * Net.Found.Nodes / Net.Found.Processes;
    Net.Found.DependsOnNodes = true;
  }
}

/// Returns what the remote leader has sent, if this rank is the local one and
/// the two have met.
const Operation *Endpoint::meetRemoteLeader(const MpiCall &Made) {
  if (Made.isRoot() == false)
    return nullptr;
  const Argument &Remote = *Made.argument(Role::RemoteRank);
  Operation Send = describe(Made, Operation::Kind::Send);
  Send.Over = Operation::Channel::Leaders;
  Send.Leads = Among;
  Send.Among = Mpi.Comms.groupOf(Made.arguments()[Remote.Index - 1].Holds);
  Send.Tag = Made.number(Role::SendTag).constant();
  Send.SuitsAnyCount |= Remote.Holds.Number.has(FromSize);
  const std::int64_t Place = Remote.Holds.constant().value_or(-1);
  if (Send.Among && Place >= std::ssize(Send.Among->peersOf(Rank))) {
    if (IsCertain && Made.isRoot())
      Net.Found.makeVoid("the remote leader is not a rank of the communicator",
                         &Made.Site);
  } else if (Send.Among && Place >= 0) {
    Send.Peer = Send.Among->peersOf(Rank)[Place];
  }
  if (!Made.isRoot() || !Send.Peer || !Send.Tag)
    Send.hide("the leaders or their tag are not known");
  Operation Receive = Send;
  Receive.Is = Operation::Kind::Receive;
  issue(Made, {std::move(Receive), std::move(Send)});
  const Operation *Met = Posted.front()->Partner;
  Posted.clear();
  Arrivals.clear();
  return Met;
}

/// What each start of a persistent collective posts. The starts of different
/// requests may come in any order, so each request has a group of its own. The
/// arguments have been compared when it was made.
static Operation startOf(Network &Net, const Operation &Made, bool IsEntry) {
  Operation Start{.Is = Operation::Kind::Collective,
                  .SuitsAnyCount = Made.SuitsAnyCount,
                  .MayBeJoinedLater = !IsEntry,
                  .Called = Made.Called,
                  .Where = Made.Where,
                  .Rank = Made.Rank,
                  .Peer = Made.Peer};
  if (!Made.At) {
    Start.hide("the call that made its request is not matched");
    return Start;
  }
  Start.Among = &Net.derivedGroup(*Made.At, Made.Among->Members);
  Start.Among->Boundary = Made.Among->Boundary;
  return Start;
}

void Endpoint::postCollective(const MpiCall &Made) {
  Operation Part = describe(Made, Operation::Kind::Collective);
  const Argument *Root = Made.argument(Role::Root);
  if (Root && Among)
    describeRoot(Made, Part);
  if (Made.argument(Role::RemoteRank))
    Part.RemoteLeader = meetRemoteLeader(Made);
  Part.SuitsAnyCount |= Made.Comm && Made.Comm->FitsAnyCount;
  if (Part.State == Operation::Progress::Pending) {
    // A master may call one function while its workers wait in another.
    bool IsOutsideEntry = !Made.plan().Root->IsEntry;
    bool MayBeForSome =
        IsOutsideEntry && (Mpi.Unit.mayBeForSomeRanks(Made.Site) ||
                           isForWorkersOnly(Mpi.Unit, Made));
    Part.MayBeJoinedLater =
        MayBeForSome ||
        (IsOutsideEntry &&
         (sendsCommand(Mpi.Unit, Made) ||
          Mpi.Unit.hasOtherHalf(*Made.Site.Owner, Made.Site, Rank)));
    HasSoundData &=
        !MayBeForSome || Part.Peer != Rank ||
        (Made.Context.RankWasTested && !isForWorkersOnly(Mpi.Unit, Made));

    if (Made.Called.Kind == mpi::Family::Collective &&
        !Made.footprints().empty() && HasSoundData && (!Root || Part.Peer)) {
      if (isAmongNeighbors(Made.Called))
        describeNeighbors(Heap, Made, Part);
      else
        describeData(Made, Part);
    }
    if (Made.argument(Role::DisplacementUnit)) {
      Part.Data.Count = Made.number(Role::Bytes);
      Part.Key = Made.number(Role::DisplacementUnit);
    } else if (Made.argument(Role::Key) || isMerge(Made.Called)) {
      describeSplit(Made, Part);
    }
  }
  std::vector<Operation> All;
  All.push_back(std::move(Part));
  issue(Made, std::move(All));
  if (Posted.front()->At)
    Collective = Posted.front();
  if (Made.Called.Runs == mpi::Mode::Persistent)
    NewPersistent = {startOf(Net, *Posted.front(), Made.plan().Root->IsEntry)};
}

} // namespace mpitidy::engine
