// Messages, requests and statuses.

#include "lib/engine/runtime/Endpoint.h"
#include "lib/engine/matching/Delivery.h"
#include "lib/engine/runtime/Runtime.h"

namespace mpitidy::engine {

using mpi::Effect;
using mpi::Meaning;
using mpi::Mode;
using mpi::Role;
using Progress = Operation::Progress;
using Kind = Operation::Kind;

void Endpoint::shareInput() {
  if (Net.isAbandoned())
    return;
  Constraints Own = Heap.Now.Known;
  if (Own.assumeInputOf(Net.Input) && Net.Input.assumeInputOf(Own)) {
    Heap.Now.Known = std::move(Own);
  } else {
    Net.Found.makeVoid("no input leads all the ranks the ways that they took");
    Net.abandon("the ranks disagree on the input");
  }
}

Operation Endpoint::describe(const MpiCall &Made, Kind Is) const {
  Operation Part{.Is = Is,
                 .IsCertain = IsCertain,
                 .SuitsAnyCount = Made.Context.IsInLoopOverRanks,
                 .Called = &Made.Called,
                 .Where = Made.Context.placeOf(Made.Site),
                 .Rank = Rank,
                 .Among = Among,
                 .Premise = Made.Context.Premise};
  if (!IsCertain)
    Part.hide(UncertainBecause);
  else if (!Among)
    Part.hide("the members of its communicator are not known");
  return Part;
}

static Payload payloadOf(const Footprint &Data) {
  return {Data.Count->Holds.number(), Data.Type, Data.Buffer->Holds};
}

/// Nothing if the partner is `MPI_PROC_NULL`.
std::optional<Operation> Endpoint::describeMessage(const MpiCall &Made,
                                                   const Argument &Peer,
                                                   const Argument &Tag) {
  if (Peer.Holds.means(Meaning::ProcNull))
    return std::nullopt;
  bool Sends = Peer.Formal->Is == Role::Destination;
  Operation Part = describe(Made, Sends ? Kind::Send : Kind::Receive);
  if (Made.Called.Does == Effect::Probe)
    Part.Is = Kind::Probe;
  std::int64_t Place = Peer.Holds.constant().value_or(-1);
  if (Among && Place >= 0 && Place < std::ssize(Among->peersOf(Rank)))
    Part.Peer = Among->peersOf(Rank)[Place];
  const Argument *Status = Made.argument(Role::Status);
  Part.IgnoresStatus = Status && Status->Holds.means(Meaning::Ignore);
  // A computed rank that is out of range is neither a wildcard nor
  // `MPI_PROC_NULL`.
  if (Among && Made.Context.IsDefinite && Peer.Holds.constant() && !Part.Peer &&
      !Peer.Holds.Named && !Peer.spellsSpecialRank())
    Net.Found.makeVoid("the partner is not a rank of the communicator",
                       &Made.Site);
  if (Tag.Holds.constant() >= 0)
    Part.Tag = Tag.Holds.constant();
  // On an intercommunicator, its own rank names a process of the other group.
  bool MayBeRemote =
      Part.Peer == Rank && Made.Comm->Is != Communicator::Kind::Intra;
  if (!Part.Peer && (Sends || !Peer.Holds.means(Meaning::AnySource)))
    Part.hide("its partner is not a known rank");
  else if (!Part.Tag && (Sends || !Tag.Holds.means(Meaning::AnyTag)))
    Part.hide("its tag is not known");
  else if (MayBeRemote)
    Part.hide("its communicator may be an intercommunicator");
  else if (Made.mayFail())
    Part.hide("it may find no message");
  Part.SuitsAnyCount |=
      Peer.Holds.Number.has(FromSize) ||
      (Peer.Holds.Number.has(FromRank) && Made.Context.RankWasBounded);
  if (!Made.footprints().empty() && HasSoundData)
    Part.Data =
        payloadOf(Sends ? Made.footprints().front() : Made.footprints().back());
  return Part;
}

void Endpoint::issue(const MpiCall &Made, std::vector<Operation> All) {
  if (IsCertain)
    shareInput();
  for (Operation &Each : All) {
    if (Each.is(Kind::Send) && Each.State == Progress::Pending)
      pack(Heap, Each.Data);
    Posted.push_back(&Net.post(std::move(Each)));
  }
  if (Made.Called.Runs != Mode::Blocking || Made.Called.Does == Effect::Start)
    return;
  if (IsCertain)
    await(Made, {Posted.begin(), Posted.end()}, Posted.size());
  for (Operation *Each : Posted) {
    Net.Edges.end(*Each);
    if (IsCertain)
      Arrivals.push_back({Each});
  }
}

void Endpoint::await(const MpiCall &Made, std::vector<Operation *> Awaited,
                     std::size_t Needed) {
  // The other ranks change the current cause while this one waits.
  CauseScope Own(Heap.Algebra.Origins, {Cause::Kind::Node, &Made.Site});
  Net.await({Rank, nullptr, Made.Context.placeOf(Made.Site), &Made.Called},
            std::move(Awaited), Needed);
  shareInput();
}

void Endpoint::sendAndReceive(const MpiCall &Made) {
  std::vector<Operation> All;
  for (auto [Peer, Tag] : {std::pair(Role::Source, Role::ReceiveTag),
                           {Role::Destination, Role::SendTag}})
    if (const Argument *Given = Made.argument(Peer))
      if (auto Part = describeMessage(Made, *Given, *Made.argument(Tag)))
        All.push_back(std::move(*Part));
  if (Made.Called.Runs != Mode::Persistent) {
    issue(Made, std::move(All));
    return;
  }
  if (!All.empty() &&
      Made.footprints().front().Rule->Form == mpi::Transfer::Shape::Partitioned)
    pairPartitions(Made, All.front());
  NewPersistent = std::move(All);
}

void Endpoint::pairPartitions(const MpiCall &Made, Operation &Part) {
  Part.Over = Operation::Channel::Partitions;
  // The data is written after the start, so none of it travels.
  Part.Data = {Part.Data.Count * Made.number(Role::Length), Part.Data.Type};
  ArePartitionsUnknown |= Part.State == Progress::Hidden || !Part.Peer ||
                          !Part.Tag || !Net.isInView(Rank);
  if (ArePartitionsUnknown)
    Part.hide("it is not known which partitioned requests come before it");
  else
    Part.Pairing = Partitioned[{Part.Is, Among, *Part.Peer, *Part.Tag}]++;
}

void Endpoint::receiveProbed(const MpiCall &Made) {
  for (const Argument &Each : Made.arguments()) {
    const Resource *Message = Each.Formal->Handle == mpi::HandleKind::Message
                                  ? Made.resource(Made.entry(Each, 0).Holds)
                                  : nullptr;
    if (!Message || Message->Operations.empty() || !IsCertain || !HasSoundData)
      continue;
    Operation &Receive = *Message->Operations.front();
    Receive.Data = payloadOf(Made.footprints().front());
    Receive.Called = &Made.Called;
    Receive.IgnoresStatus &=
        Made.argument(Role::Status) &&
        Made.argument(Role::Status)->Holds.means(Meaning::Ignore);
    Receive.Where = Made.Context.placeOf(Made.Site);
    if (Made.Called.Runs == Mode::Blocking)
      Arrivals.push_back({&Receive});
  }
}

void Endpoint::start(const MpiCall &Made) {
  const Argument &Given = Made.arguments().back();
  std::vector<Operand> Requests = Made.handles(Given);
  bool AllKnown = !Requests.empty() || Made.number(Role::Length) == 0;
  for (const Operand &Each : Requests) {
    Resource *Request = Mpi.Lives.find(Each.Holds);
    AllKnown &= Request && Request->isPersistent();
    if (!Request)
      continue;
    std::vector<Operation> All = Persistent[Request];
    if (All.empty()) {
      Net.noteRunAhead();
      Net.Edges.passOpaque(Rank);
    }
    for (Operation &Part : All) {
      Part.Premise = Made.Context.Premise;
      Part.IsStart = true;
      Part.IsCertain &= IsCertain;
      if (Part.Over == Operation::Channel::Partitions)
        Net.noteRunAhead();
      if (!IsCertain)
        Part.hide(UncertainBecause);
    }
    issue(Made, std::move(All));
    Request->Operations = std::exchange(Posted, {});
  }
  Net.Found.HasUnlistedMessages |= !AllKnown;
  // It may start any persistent request that the rank has.
  for (auto &[Request, All] : Persistent) {
    for (Operation Part : AllKnown ? std::vector<Operation>() : All) {
      Part.hide("it is not known which persistent requests are started");
      Part.IsCertain = false;
      Net.post(std::move(Part));
    }
  }
  if (!AllKnown && (Persistent.empty() || !Net.isInView(Rank)))
    Net.passUnseen(Rank, Made.Site, /*MaySend=*/true);
}

/// Orders what follows a wait or a test after all that it may complete.
static void endRequests(const MpiCall &Made, TrafficOrder &Edges) {
  const int Rank = Made.plan().Rank;
  const Argument *Many = Made.argument(Role::Requests);
  const std::vector<Operand> Given =
      Made.handles(Many ? *Many : *Made.argument(Role::Request));
  if (Given.empty() && Made.number(Role::Length) != 0)
    Edges.endAny(Rank);
  for (const Operand &Each : Given) {
    const Resource *Request = Made.resource(Each.Holds);
    if (!Request || !Request->MadeBy) {
      if (!Each.Holds.means(Meaning::Null))
        Edges.endAny(Rank);
      continue;
    }
    for (Operation *Part : Request->Operations)
      Edges.end(*Part);
    if (Request->Operations.empty() &&
        Request->MadeBy->Kind != mpi::Family::OneSided)
      Edges.passOpaque(Rank);
  }
}

void Endpoint::complete(const MpiCall &Made) {
  auto Awaited = IsCertain ? Mpi.Lives.awaitedBy(Made) : std::nullopt;
  bool WaitsForAll = Made.Called.Does == Effect::CompleteAll;
  if (!Awaited ||
      (!WaitsForAll && llvm::any_of(Awaited->first, [](const Resource *Each) {
        return Each->Operations.size() != 1;
      }))) {
    Net.noteRunAhead();
    return;
  }
  std::vector<Operation *> All;
  for (const Resource *Request : Awaited->first)
    llvm::append_range(All, Request->Operations);
  await(Made, All, WaitsForAll ? All.size() : Awaited->second);
  if (!WaitsForAll)
    return;
  const Argument *Many = Made.argument(Role::Requests);
  for (auto [Index, Each] : llvm::enumerate(
           Made.handles(Many ? *Many : *Made.argument(Role::Request)))) {
    Status Now = Made.status(Each.Holds);
    // The program may have changed data that it knew to have arrived.
    if (Now.is(Stage::Active) && Now.HoldsBuffers && !Now.Flag &&
        !Now.IsPartial)
      for (const Operation *Ended : Made.resource(Each.Holds)->Operations)
        Arrivals.push_back({Ended, static_cast<std::int64_t>(Index)});
  }
}

/// Empty if the rank certainly makes the call, and makes it once.
static llvm::StringRef whyUncertain(const MpiCall &Made, CallValidity Judged) {
  if (!Made.Context.IsDefinite)
    return "it depends on a branch or a loop that is not decided";
  if (Judged == CallValidity::Wrong)
    return "a check has found the call itself wrong";
  return Made.Context.WentWrong ? "its rank has gone wrong outside MPI" : "";
}

void Endpoint::communicate(const MpiCall &Made, CallValidity Judged) {
  Posted.clear();
  Arrivals.clear();
  Collective = nullptr;
  HasSoundData = Judged == CallValidity::Valid;
  UncertainBecause = whyUncertain(Made, Judged);
  IsCertain = UncertainBecause.empty();
  Effect Does = Made.Called.Does;
  bool IsMessage = Made.Called.Kind == mpi::Family::PointToPoint;
  bool IsEpoch = Does >= Effect::AccessStart && Does <= Effect::ExposureWait;
  if (Made.Called.IsCollective || IsEpoch || (IsMessage && Made.Comm)) {
    auto [Shared, IsOtherGroup] = Mpi.Comms.groupOf(Made);
    Among = Shared;
    Net.Found.HasUnlistedMessages |= IsOtherGroup && IsMessage;
    if (IsOtherGroup || (Does == Effect::Probe && Made.mayFail())) {
      Net.noteRunAhead();
      Net.Edges.passOpaque(Rank);
      if (Made.argument(Role::RemoteRank))
        meetRemoteLeader(Made);
    } else if (IsMessage) {
      sendAndReceive(Made);
    } else if (IsEpoch) {
      postEpoch(Made);
    } else {
      postCollective(Made);
    }
  } else if (IsMessage) {
    receiveProbed(Made);
  } else if (Does == Effect::Start) {
    start(Made);
  } else if (Does >= Effect::CompleteAll && Does <= Effect::CompleteSome) {
    complete(Made);
    endRequests(Made, Net.Edges);
  } else if (Does == Effect::RequestStatus ||
             Does == Effect::PartitionArrived) {
    Net.noteRunAhead();
    endRequests(Made, Net.Edges);
  } else if (Does == Effect::PartitionReady || Does == Effect::CommCreate) {
    Net.noteRunAhead();
    Net.Edges.passOpaque(Rank);
  } else if (Does == Effect::Cancel) {
    Net.abandon("an operation may be cancelled", &Made.Site);
  } else if (Does == Effect::Finalize && Made.Context.IsDefinite) {
    shareInput();
    Net.leave({Rank, nullptr, Made.Context.placeOf(Made.Site), &Made.Called});
  } else if (Made.Called.Kind == mpi::Family::OneSided) {
    Net.noteRunAhead();
  }
}

/// The member of a status in which the library keeps the length.
static const ir::Field *privateField(const ir::Type *Status) {
  if (Status)
    for (const ir::Field &Each : Status->Fields)
      if (Each.Ty->isIntegral() &&
          !llvm::StringRef(Each.Name).starts_with("MPI_"))
        return &Each;
  return nullptr;
}

void Endpoint::writeStatus(const MpiCall &Made, const Arrival &Came) {
  const Argument *Output = Made.argument(Role::Status);
  if (!Output)
    Output = Made.argument(Role::Statuses);
  const ir::Type *Record = Output ? Output->entryType() : nullptr;
  if (!Record || !Output->Holds.Target)
    return;
  const Operation &Receive = *Came.Ended;
  const Operation &Send = *Receive.Partner;
  Value At = Output->Holds.movedBy(Came.StatusIndex * Record->Size);
  for (const ir::Field &Each : Record->Fields) {
    Integer Held;
    if (Each.Name == "MPI_SOURCE") {
      Held =
          Integer(static_cast<std::int64_t>(Receive.Among->rankOf(Send.Rank)))
              .with(FromRank);
    } else if (Each.Name == "MPI_TAG") {
      Held = *Send.Tag;
    } else if (&Each == privateField(Record)) {
      Held = Heap.Algebra.fresh();
      MessageBytes[Held.symbol()] = Send.Data.bytes();
    }
    if (!Held.isLost())
      Heap.store(At.movedBy(Each.Offset), Value::integer(Held), *Each.Ty,
                 &Made.Site);
  }
}

Integer Endpoint::bytesIn(const Argument &Status) {
  const ir::Field *Length = privateField(Status.entryType());
  if (!Length)
    return {};
  Value Held = Heap.load(Status.Holds.movedBy(Length->Offset), *Length->Ty);
  return MessageBytes.lookup(Held.number().symbol());
}

void Endpoint::deliver(const MpiCall &Made) {
  for (const Argument &Each : Made.arguments()) {
    mpi::HandleKind Kind = Each.Formal->Handle;
    if (Each.Formal->Use != mpi::Access::Out ||
        (Kind != mpi::HandleKind::Request && Kind != mpi::HandleKind::Message))
      continue;
    if (Resource *New = Mpi.Lives.newest(Kind)) {
      if (New->isPersistent())
        Persistent[New] = std::exchange(NewPersistent, {});
      else
        New->Operations = Posted;
    }
  }
  for (const Arrival &Each : Arrivals) {
    const Operation &Ended = *Each.Ended;
    if (Ended.State != Progress::Matched || Ended.is(Operation::Kind::Send))
      continue;
    if (Ended.At) {
      deliverCollective(Heap, Ended);
    } else if (Net.isInView(Rank) && Net.isInView(Ended.Partner->Rank)) {
      unpack(Heap, Ended.Partner->Data, Ended.Data, Ended.site());
      writeStatus(Made, Each);
    }
  }
}

} // namespace mpitidy::engine
