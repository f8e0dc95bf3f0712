// Which bytes of its buffers a call touches.

#include "lib/engine/events/MpiCall.h"
#include "lib/engine/events/MpiLibrary.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::engine {

using mpi::Meaning;
using mpi::Role;
using Flow = mpi::Transfer::Flow;
using Shape = mpi::Transfer::Shape;

/// The distance from the first element to the last, split by direction.
static std::pair<Integer, Integer> spread(const Block &Of) {
  Integer Distance = Of.Count == 1 ? 0 : (Of.Count - 1) * Of.Type->Extent;
  if (Of.Type->Extent.constant().value_or(0) < 0)
    return {Distance, 0};
  return {0, Distance.with(Of.Count.traits())};
}

Block Block::ofBytes(const Integer &Length) {
  static const Datatype Byte{
      .Size = 1, .LowerBound = 0, .Extent = 1, .TrueBegin = 0, .TrueEnd = 1};
  return {Length, 0, &Byte};
}

Integer Block::bytes() const { return Type ? Count * Type->Size : Integer(); }

Integer Block::begin() const {
  return Type ? Offset + Type->TrueBegin + spread(*this).first : Integer();
}

Integer Block::end() const {
  return Type ? Offset + Type->TrueEnd + spread(*this).second : Integer();
}

/// Whether a neighbour may be `MPI_PROC_NULL`, whose block is left alone.
static bool mayBeNullNeighbor(const MpiCall &Call, const mpi::Transfer &Rule,
                              std::int64_t Peer) {
  bool IsNeighbor = Rule.Peers == mpi::Length::Rule::InNeighbors ||
                    Rule.Peers == mpi::Length::Rule::OutNeighbors;
  return IsNeighbor && Call.Comm->Shape != mpi::Topology::DistributedGraph &&
         Call.Comm->neighbor(Peer / 2, Peer % 2 ? 1 : -1).value_or(-1) < 0;
}

static void placeBlocks(const MpiCall &Call, Footprint &Found) {
  bool OwnTypes = Found.Rule->Form == Shape::VaryingTypes;
  std::vector<Operand> Counts = Call.entries(*Found.Count);
  std::vector<Operand> Places = Call.entries(*Found.Displacements);
  std::vector<Operand> Types;
  if (OwnTypes)
    Types = Call.entries(*Found.TypeHandle);
  Found.IsComplete = !Counts.empty() && Places.size() == Counts.size() &&
                     (!OwnTypes || Types.size() == Counts.size());
  if (!Found.IsComplete)
    return;
  Integer Extent = Found.Type ? Found.Type->Extent : Integer();
  Integer Unit = OwnTypes ? 1 : Extent;
  for (std::int64_t Peer = 0; Peer < std::ssize(Counts); ++Peer) {
    if (mayBeNullNeighbor(Call, *Found.Rule, Peer))
      continue;
    Found.Blocks.push_back(
        {Counts[Peer].Holds.number(), Places[Peer].Holds.number() * Unit,
         OwnTypes ? Call.datatype(Types[Peer].Holds) : Found.Type, Peer,
         Places[Peer]});
  }
}

static void findBlocks(const MpiCall &Call, Footprint &Found) {
  const mpi::Transfer &Rule = *Found.Rule;
  if (Found.isPlaced()) {
    placeBlocks(Call, Found);
    return;
  }
  Block Only{Found.Count ? Found.Count->Holds.number() : 1, 0, Found.Type};
  // A reduction in place takes all its input from the receive buffer.
  Shape Form = Rule.Form;
  Integer Peers = Found.Peers;
  if (!Call.footprints().empty() &&
      Call.footprints()[0].Buffer->Holds.means(Meaning::InPlace) &&
      Call.footprints()[0].Count == Found.Count) {
    Form = Call.footprints()[0].Rule->Form;
    Peers = Call.footprints()[0].Peers;
  }
  if (Form == Shape::PerPeer) {
    for (std::int64_t Last = Peers.constant().value_or(0);
         Last > 0 && mayBeNullNeighbor(Call, Rule, Last - 1); --Last)
      Peers = Last - 1;
    Only.Count = Only.Count * Peers;
  } else if (Form == Shape::Partitioned) {
    Only.Count = Only.Count * Call.number(Role::Length);
  } else if (Form == Shape::SumOfCounts) {
    std::vector<Operand> Counts = Call.entries(*Found.Count);
    Only.Count = Counts.empty() ? Integer() : Integer(0).with(FromSize);
    for (const Operand &Each : Counts)
      Only.Count = Only.Count + Each.Holds.number();
  } else if (Form == Shape::OwnCount) {
    std::optional<std::int64_t> Rank =
        Call.Comm ? Call.Comm->Rank.constant() : std::nullopt;
    Only.Count =
        Rank ? Call.entry(*Found.Count, *Rank).Holds.number() : Integer();
  }
  Found.Blocks.push_back(std::move(Only));
}

static Resource::Exposure targetExposure(const MpiCall &Call) {
  const Resource *Window = Call.resource(Call.argument(Role::Window)->Holds);
  std::int64_t Rank = Call.number(Role::Destination).constant().value_or(-1);
  if (!Window || Rank < 0 || Rank >= std::ssize(Window->Exposures))
    return {};
  return Window->Exposures[Rank];
}

std::optional<Block> MpiCall::targetBlock() const {
  const Argument *Displacement = argument(Role::TargetDisplacement);
  if (!Displacement || !Footprints.back().matters())
    return std::nullopt;
  // The atomic calls have one datatype for both ends, and no count.
  Block Target{1, Displacement->Holds.number() * targetExposure(*this).Unit,
               Footprints.back().Type};
  for (const Argument &Each :
       llvm::drop_begin(Arguments, Displacement->Index)) {
    if (Each.Formal->Is == Role::Count)
      Target.Count = Each.Holds.number();
    else if (Each.Formal->Is == Role::Datatype)
      Target.Type = datatype(Each.Holds);
  }
  return Target;
}

Integer MpiCall::targetRoom() const { return targetExposure(*this).Bytes; }

Footprint MpiCall::footprintOf(const mpi::Transfer &Rule) {
  auto At = [&](std::optional<unsigned> Index) {
    return Index ? &Arguments[*Index] : nullptr;
  };
  Footprint Found{&Rule, At(Rule.Buffer), At(Rule.Count),
                  At(Rule.Displacements), At(Rule.Datatype)};
  Argument &Buffer = Arguments[Rule.Buffer];
  Found.Memory = region(Buffer);
  Found.Peers = lengthBy(Rule.Peers);
  bool Broadcasts = Rule.Moves == Flow::Broadcast;
  Found.Sends = Broadcasts ? IsRoot != false : Rule.Moves != Flow::Receive;
  Found.Receives = Broadcasts ? IsRoot != true : Rule.Moves != Flow::Send;
  if (!Found.TypeHandle) {
    Value Byte = Value::integer(0);
    Byte.Named = mpi::findConstant("MPI_BYTE");
    Found.Type = datatype(Byte);
  } else if (Rule.Form != Shape::VaryingTypes) {
    Found.Type = datatype(Found.TypeHandle->Holds);
  }

  const Argument *Op = argument(Role::Op);
  if (Op && Op->Holds.means(Meaning::NoOp) && Rule.Moves == Flow::Send)
    Buffer.Matters = Significance::None;
  if (Rule.UnusedAtFirstRank && Comm && range(Comm->Rank).Low <= 0 &&
      !Arguments[0].Holds.means(Meaning::InPlace))
    Buffer.Matters =
        Comm->Rank == 0 ? Significance::None : Significance::Possible;

  bool HasPartners = false;
  bool AllPartnersNull = true;
  for (const Argument &Each : Arguments) {
    bool IsPartner = Rule.Partner ? Each.Index == *Rule.Partner
                                  : Each.Formal->Is == Role::Source ||
                                        Each.Formal->Is == Role::Destination;
    if (!IsPartner)
      continue;
    HasPartners = true;
    // A negative number is some library's `MPI_PROC_NULL`.
    bool IsNull = Each.Holds.Named ? Each.Holds.means(Meaning::ProcNull)
                                   : range(Each.Holds.number()).High < 0;
    AllPartnersNull &= IsNull;
    // An unknown partner may be null on just the paths that would go wrong.
    if (!Each.Holds.Named && !Each.Holds.constant() &&
        range(Each.Holds.number()).Low < 0 &&
        Context.Reached == Certainty::Sure)
      Context.Reached = Context.Chosen.empty() ? Certainty::UnderUnknownBranch
                                               : Certainty::CallerDependent;
  }

  Found.Matters = Buffer.Matters;
  if (Buffer.Holds.means(Meaning::InPlace) || (HasPartners && AllPartnersNull))
    Found.Matters = Significance::None;
  if (Found.Matters == Significance::None)
    return Found;
  findBlocks(*this, Found);
  llvm::erase_if(Found.Blocks, [&](const Block &Each) {
    return range(Each.Count).High <= 0 || Each.bytes() == 0;
  });
  if (Found.Blocks.empty() && Found.IsComplete)
    Found.Matters = Significance::None;
  return Found;
}

} // namespace mpitidy::engine
