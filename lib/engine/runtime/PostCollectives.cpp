// Describes one rank's part in a collective.

#include "lib/engine/divergence/RankSpecificCalls.h"
#include "lib/engine/matching/Delivery.h"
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
  if (Sent.Rule->Form == Shape::Single &&
      Received.Matters == Significance::Sure)
    Part.Expected = payloadsOf(Made, Received, std::ssize(Part.Among->Members));
}

void Endpoint::describeData(const MpiCall &Made, Operation &Part) {
  if (Made.argument(Role::Op)) {
    describeReduction(Made, Part);
    pack(Heap, Part.Data);
    return;
  }
  std::int64_t Size = std::ssize(Among->Members);
  bool IsRoot = Part.Peer == Rank;
  auto Side = [&](const Footprint &Data, bool Applies) {
    return Applies && (IsRoot || !Data.Buffer->Formal->RootOnly) &&
                   !Data.Buffer->Holds.means(Meaning::InPlace)
               ? payloadsOf(Made, Data, Size)
               : std::vector<Payload>();
  };
  const Footprint &Sent = Made.footprints().front();
  bool Broadcasts = Made.footprints().size() == 1;
  Part.MayBeRemote = !Broadcasts && Made.Comm->Is != Communicator::Kind::Intra;
  Part.Sent = Side(Sent, !Broadcasts || IsRoot);
  Part.Expected = Side(Made.footprints().back(), !Broadcasts || !IsRoot);
  if (Sent.Buffer->Holds.means(Meaning::InPlace) && !Part.Expected.empty()) {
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
}

void Endpoint::postCollective(const MpiCall &Made) {
  Operation Part = describe(Made, Operation::Kind::Collective);
  const Argument *Root = Made.argument(Role::Root);
  if (Root && Root->Holds.Named)
    Part.Among = nullptr;
  if (!Part.Among)
    Part.hide("it is on an intercommunicator");
  if (Root && Part.Among && Root->Holds.constant() >= 0) {
    if (Root->Holds.constant() < std::ssize(Among->Members))
      Part.Peer = Among->Members[*Root->Holds.constant()];
    if (!Part.Peer && Made.Context.IsDefinite)
      Net.Found.makeVoid("the root is not a rank of the communicator",
                         &Made.Site);
    Part.SuitsAnyCount |= Root->Holds.Number.has(FromSize);
  }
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
        !Made.footprints().empty() && HasSoundData &&
        !isAmongNeighbors(Made.Called) && (!Root || Part.Peer))
      describeData(Made, Part);
    if (Made.argument(Role::DisplacementUnit)) {
      Part.Data.Count = Made.number(Role::Bytes);
      Part.Key = Made.number(Role::DisplacementUnit);
    } else if (const Argument *Color = Made.argument(Role::Color)) {
      Part.Color =
          Color->Holds.means(Meaning::Undefined) ? -1 : Color->Holds.number();
      Part.Key = Made.number(Role::Key);
    }
  }
  std::vector<Operation> All;
  All.push_back(std::move(Part));
  issue(Made, std::move(All));
  if (Posted.front()->At)
    Collective = Posted.front();
}

} // namespace mpitidy::engine
