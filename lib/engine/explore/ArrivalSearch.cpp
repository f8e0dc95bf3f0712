#include "lib/engine/explore/ArrivalSearch.h"

#include "lib/engine/events/Signature.h"
#include "lib/engine/races/Phases.h"

#include "llvm/ADT/MapVector.h"

namespace mpitidy::engine {

using Harm = MessageRace::Harm;

/// The rivals that are tried in a world. Its ranks are mostly alike, so few
/// differ in more than the rank and the iteration.
constexpr unsigned RivalsTried = 6;

static bool fits(const Operation &Send, const Operation &Receive) {
  const std::optional<SignatureMismatch> Differs =
      compareSignatures(Send.Data, Receive.Data);
  return !Differs || Differs->Is == SignatureMismatch::Kind::LessSent;
}

/// The first of the run's certain faults, with its `Victim` and `Witness`.
static std::optional<MessageRace> faultOf(const Traffic &Run) {
  for (const Operation *Each : Run.Received)
    if (!Run.MessagesAreUncertain && !fits(*Each->Partner, *Each))
      return MessageRace{
          .Does = Harm::Mismatch, .Victim = Each, .Witness = &Run};
  if (Run.Stuck && !Run.DeadlockIsUncertain)
    return MessageRace{.Does = Harm::Hang, .Witness = &Run};
  if (!Run.Unreceived.empty())
    return MessageRace{.Does = Harm::Unreceived,
                       .Victim = Run.Unreceived.front(),
                       .Witness = &Run};
  return std::nullopt;
}

static bool isSound(const Traffic &Run) {
  return !faultOf(Run) && !Run.Stuck && !Run.AbandonedBecause &&
         !Run.CountIsInvalid && !Run.MessagesAreUncertain;
}

/// Whether the program has stopped itself, and has not merely named a rank that
/// the world lacks.
static bool hasStopped(const Traffic &Run) {
  const ir::Node *At = Run.VoidBecause.At;
  return At && (At->is(ir::NodeKind::MpiCall)
                    ? mpi::findProcedure(At->Name)->Does == mpi::Effect::Abort
                    : At->is(ir::Builtin::Abort) || At->is(ir::Builtin::Exit));
}

/// The operation of another run that has the same rank and number, or null.
static const Operation *twinOf(const Operation &Own, const Traffic &Run) {
  const auto Found = llvm::find_if(Run.Operations, [&](const Operation &Each) {
    return Each.Rank == Own.Rank && Each.Number == Own.Number &&
           Each.Where == Own.Where;
  });
  return Found == Run.Operations.end() ? nullptr : &*Found;
}

/// Whether the checks, which see only the first run, have faulted its data.
static bool hasWrongData(const Operation &Own, const Traffic &First) {
  const Operation *Twin = twinOf(Own, First);
  return Twin && !Twin->Data.Type;
}

/// Names the wildcard that leads to the fault: the one that gets the wrong
/// data, or else the first that takes another sender than in the sound run.
static bool findCause(MessageRace &Found, const Traffic &Sound) {
  for (const Operation &Own : Found.Witness->Operations) {
    if (!Own.isMatchedWildcard() || (Found.Wildcard && &Own != Found.Victim))
      continue;
    const Operation *Twin = twinOf(Own, Sound);
    if (!Twin || !Twin->Partner || Twin->Partner->Rank == Own.Partner->Rank)
      continue;
    Found.Wildcard = &Own;
    Found.Right = Twin->Partner;
    Found.Wrong = Own.Partner;
  }
  return Found.Wildcard != nullptr;
}

Traffic &ArrivalSearch::replay(ArrivalOrder &Order) {
  WorldRun &Again = Runs.emplace_back(Unit, Each, Order, Nobody);
  Again.traffic().Nodes = First.Nodes;
  for (const RunResult &Ended : Again.run(StepsLeft)) {
    StepsLeft -= std::min(StepsLeft, Ended.Steps);
    Stats["steps"] += Ended.Steps;
    ++Stats["runs"];
  }
  return Again.traffic();
}

void ArrivalSearch::add(MessageRace Found) {
  for (const ProbedReceive &Probed : First.Probed)
    if (!Found.Probed && Probed.Receive &&
        Probed.Receive->Where == Found.Wildcard->Where)
      Found.Probed = &Probed;
  First.Races.push_back(&Races.emplace_back(Found));
}

/// A fault that every order has is no race, and stays with its own check.
void ArrivalSearch::seekSoundOrder(ArrivalOrder &Order) {
  MessageRace Found = *faultOf(First);
  for (unsigned Tried = 1; Order.advance(); ++Tried) {
    if (Tried == limits::ArrivalOrders || StepsLeft == 0) {
      ++Stats["given up: orders of arrival"];
      if (First.Stuck)
        First.Stuck->IsInEveryOrder = false;
      return;
    }
    const Traffic &Other = replay(Order);
    if (isSound(Other) && findCause(Found, Other)) {
      add(Found);
      First.FailedInFirstOrder = true;
      return;
    }
    if (First.Stuck && (!faultOf(Other) || Other.CountIsInvalid)) {
      First.Stuck.reset();
      First.FailedInFirstOrder = Found.Does == Harm::Hang;
      return;
    }
    if (First.Stuck && Other.Stuck)
      First.Stuck->NeedsNoBuffering |= Other.Stuck->NeedsNoBuffering;
    else if (First.Stuck)
      First.Stuck->IsInEveryOrder = false;
    Runs.pop_back();
  }
}

/// Returns whether the wildcard can take the rival, and that does harm.
bool ArrivalSearch::tryRival(const Rival &Other,
                             std::optional<MessageRace> Misdelivery) {
  const Operation &Own = *Other.Wildcard;
  ArrivalOrder Order{
      .Forced = ArrivalOrder::Demand{Own.Rank, Own.Number, Other.Send->Rank}};
  const Traffic &Run = replay(Order);
  const Operation *Twin = twinOf(Own, Run);
  if (!Order.Forced->WasMet || !Twin ||
      Twin->Partner->Number != Other.Send->Number)
    return false;
  std::optional<MessageRace> Found = faultOf(Run);
  // One library need not buffer for the order, and fail to for the hang.
  if (Found && Found->Does == Harm::Hang && Run.Stuck->EndedByBuffering &&
      Order.Forced->NeededBuffering)
    Found.reset();
  if (Found && Found->Does == Harm::Mismatch &&
      (hasWrongData(*Found->Victim, First) ||
       hasWrongData(*Found->Victim->Partner, First)))
    return false;
  if (Run.CountIsInvalid && (!Found || Found->Does != Harm::Mismatch)) {
    Found.reset();
    if (hasStopped(Run))
      Found = {.Does = Harm::Stop, .Witness = &Run};
  }
  if (Found && findCause(*Found, First)) {
    add(*Found);
    return true;
  }
  if (!Misdelivery)
    return false;
  Misdelivery->Witness = &First;
  if (Misdelivery->Wrong == Other.Send) {
    Misdelivery->Witness = &Run;
    Misdelivery->Wildcard = Twin;
    Misdelivery->Wrong = Twin->Partner;
  }
  add(*Misdelivery);
  return true;
}

/// Of the rivals that are alike, the first and the last are tried: a protocol
/// goes wrong at its start or at its end. Those that are suspect come first.
void ArrivalSearch::seekFaultyOrder() {
  using Shape = std::tuple<Place, Place, Place, Place, bool, bool>;
  llvm::MapVector<Shape, std::vector<Rival>, std::map<Shape, unsigned>> Alike;
  auto IsReported = [&](const Operation &Wildcard) {
    return llvm::any_of(Races, [&](const MessageRace &Old) {
      return Old.Wildcard->Where == Wildcard.Where ||
             Old.Probed->Probe == Wildcard.Where;
    });
  };
  for (const Rival &Other : findRivals(First))
    if (!IsReported(*Other.Wildcard))
      Alike[{Other.Wildcard->Where, Other.Wildcard->Partner->Where,
             Other.Send->Where,
             Other.Send->Partner ? Other.Send->Partner->Where : Place(),
             Other.IsAhead, fits(*Other.Send, *Other.Wildcard)}]
          .push_back(Other);
  std::vector<std::pair<Rival, std::optional<MessageRace>>> Chosen;
  auto IsInTime = [&](const Rival &Other) {
    return mayComeInTime(First, Other);
  };
  for (const std::vector<Rival> &All : llvm::make_second_range(Alike)) {
    const auto Earliest = llvm::find_if(All, IsInTime);
    if (Earliest == All.end())
      continue;
    Chosen.emplace_back(*Earliest, findMisdelivery(First, *Earliest));
    const Rival &Latest = *llvm::find_if(llvm::reverse(All), IsInTime);
    if (&Latest != &*Earliest)
      Chosen.emplace_back(Latest, findMisdelivery(First, Latest));
  }
  std::ranges::stable_partition(Chosen, [](const auto &Next) {
    return Next.second || !fits(*Next.first.Send, *Next.first.Wildcard);
  });
  for (const auto &[Tried, Next] : llvm::enumerate(Chosen)) {
    if (Tried == RivalsTried || StepsLeft == 0) {
      ++Stats["given up: orders of arrival"];
      return;
    }
    if (tryRival(Next.first, Next.second))
      return;
    Runs.pop_back();
  }
}

void ArrivalSearch::search(ArrivalOrder &Order, bool SeeksRaces) {
  // A later receive at one place may see other senders, but seldom more.
  std::set<Place> Probes;
  for (const ProbedReceive &Probed : First.Probed)
    if (Probed.Receive && Probes.insert(Probed.Receive->Where).second)
      if (std::optional<MessageRace> Found = findProbeRace(First, Probed))
        add(*Found);
  if (!Order.Picks.empty() && faultOf(First))
    seekSoundOrder(Order);
  else if (SeeksRaces && !faultOf(First) && !First.Stuck && !First.Mismatch)
    seekFaultyOrder();
  if (SeeksRaces && Races.empty() && !faultOf(First))
    if (std::optional<MessageRace> Found = findLaterRound(First))
      add(*Found);
}

} // namespace mpitidy::engine
