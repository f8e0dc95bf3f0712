// What the ranks of a world do.

#include "lib/engine/matching/Network.h"
#include "lib/engine/matching/Fiber.h"

namespace mpitidy::engine {

bool Operation::mayEndEarly() const {
  if (is(Kind::Send))
    return Called->Does != mpi::Effect::SynchronousSend;
  if (!is(Kind::Collective))
    return Over == Channel::Posts && !IsDue;
  auto MovesNothing = [](const Payload &Each) {
    return Each.bytes().constant().value_or(0) <= 0;
  };
  return !Called->Synchronizes || llvm::any_of(Expected, MovesNothing);
}

bool Operation::dependsOn(int Other) const {
  if (Called->Does == mpi::Effect::Scan)
    return Among->placeOf(Other) < Among->placeOf(Rank);
  if (Called->Kind != mpi::Family::Collective || !Peer)
    return true;
  const bool Gathers =
      Called->Parameters[Called->Transfers.back().Buffer].RootOnly;
  return Peer == (Gathers ? Rank : Other);
}

bool Operation::mayMatch(const Operation &Other) const {
  return is(Kind::Send) != Other.is(Kind::Send) && Over == Other.Over &&
         (!Among || !Other.Among || Among == Other.Among) &&
         Peer.value_or(Other.Rank) == Other.Rank &&
         Other.Peer.value_or(Rank) == Rank &&
         (!Tag || !Other.Tag || Tag == Other.Tag) &&
         (!Pairing || !Other.Pairing || Pairing == Other.Pairing);
}

bool ArrivalOrder::advance() {
  while (!Picks.empty() && ++Picks.back().Taken >= Picks.back().Among)
    Picks.pop_back();
  return !Picks.empty();
}

Network::Network(int Processes, bool IsWholeProgram, ArrivalOrder &Order)
    : Order(Order), MayHaveRunAhead(!IsWholeProgram) {
  Found.Processes = Processes;
  Found.IsWholeProgram = IsWholeProgram;
  std::vector<int> Members;
  for (int Rank = 0; Rank < Processes; ++Rank) {
    Members.push_back(Rank);
    Ranks.push_back({.At = {Rank}, .HadUnseen = !IsWholeProgram});
  }
  createGroup(std::move(Members));
}

CommGroup &Network::createGroup(std::vector<int> Members) {
  CommGroup &Made = CommGroups.emplace_back();
  Made.Entered.resize(Members.size());
  Made.Members = std::move(Members);
  return Made;
}

CommGroup &Network::derivedGroup(CollectiveMatch &Parent,
                                 const std::vector<int> &Members) {
  CommGroup *&Known = Parent.DerivedGroups[Members];
  if (!Known)
    Known = &createGroup(Members);
  return *Known;
}

/// For a constructor that only the members call. Each member's n-th call gets
/// the same group.
CommGroup &Network::localGroup(const CommGroup &Parent,
                               const std::vector<int> &Members, int Rank) {
  std::deque<CommGroup *> &Made = LocalGroups[{&Parent, Members}];
  std::size_t Number = LocalGroupsMade[{&Parent, Members, Rank}]++;
  if (Number == Made.size())
    Made.push_back(&createGroup(Members));
  return *Made[Number];
}

Operation &Network::post(Operation Made) {
  assert(Made.Rank >= 0 && Made.Rank < Found.Processes &&
         "the rank is one of the world's");
  assert(Made.State != Operation::Progress::Matched &&
         "only the network matches operations");
  assert((Made.Among || Made.State == Operation::Progress::Hidden) &&
         "a pending operation has a known communicator");
  Operation &Posted = Found.Operations.emplace_back(std::move(Made));
  Process &Own = Ranks[Posted.Rank];
  Posted.Number = Own.OperationsPosted++;
  Posted.Unseen = Own.Unseen;
  Edges.begin(Posted);
  MayHaveRunAhead |= Posted.State == Operation::Progress::Hidden;
  if (IsAbandoned || Own.HasLeft)
    Posted.hide(IsAbandoned ? "matching has stopped"
                            : "its rank has called MPI_Finalize");
  else if (Posted.is(Operation::Kind::Collective))
    postCollective(Posted);
  else
    postMessage(Posted);
  return Posted;
}

void Network::await(const BlockedRank &At, std::vector<Operation *> Awaited,
                    std::size_t Needed) {
  Process &Own = Ranks[At.Rank];
  if (Own.HasLeft)
    return;
  assert(Own.Awaited.empty() && "a rank waits in one call at a time");
  for (Operation *Each : Awaited)
    Each->WasAwaited = true;
  Own.At = At;
  Own.Awaited = std::move(Awaited);
  Own.Needed = Needed;
  if (!canRun(At.Rank))
    Fiber::suspend();
  assert(canRun(At.Rank) && "a rank is resumed only once its wait is over");
  Own.Awaited.clear();
  Own.Needed = 0;
}

void Network::passUnseen(int Rank, const ir::Node &Site, bool MaySend) {
  Process &Own = Ranks[Rank];
  if (Own.HasLeft)
    return;
  Edges.endAny(Rank);
  constexpr std::size_t Spread = 1000003;
  Own.Unseen = (Own.Unseen * Spread + Site.Where.Begin) * 2 + 1;
  Own.HadUnseen |= MaySend;
  if (MaySend)
    Own.UnseenCall = &Site;
  Found.HasUnseenCalls = true;
  MayHaveRunAhead = true;
}

void Network::assume(int Rank, std::size_t Premise) {
  Ranks[Rank].Premises.insert(Premise);
}

void Network::noteInput(int Rank, const Symbol *Read) {
  if (Read && Read->IsInput)
    Ranks[Rank].Inputs.insert(Read->Id);
}

void Network::noteInputLoop() {
  HasInputLoop = true;
  checkInputAgrees();
}

void Network::noteChoice(int Rank, Scenario::value_type Choice,
                         bool LeavesConstraints) {
  if (!llvm::is_contained(Found.Chosen, Choice))
    Found.Chosen.push_back(Choice);
  Ranks[Rank].Choices.insert(Choice.first);
  HasUnrecordedChoice |= !LeavesConstraints;
  checkInputAgrees();
}

/// Gives up if ranks may have taken the input for different things. Those that
/// read the same file each have symbols of their own for it.
void Network::checkInputAgrees() {
  auto Diverge = [&](auto Process::*Part) {
    return llvm::any_of(Ranks, [&](const Process &A) {
      return llvm::any_of(Ranks, [&](const Process &B) {
        return !std::ranges::includes(A.*Part, B.*Part) &&
               !std::ranges::includes(B.*Part, A.*Part);
      });
    });
  };
  if (Found.Chosen.empty())
    return;
  bool ReadApart = Diverge(&Process::Inputs);
  if ((ReadApart && HasInputLoop) ||
      ((ReadApart || HasUnrecordedChoice) && Diverge(&Process::Choices)))
    abandon("the ranks may have read different input");
}

void Network::leave(const BlockedRank &At) {
  Process &Own = Ranks[At.Rank];
  if (!IsAbandoned && !std::exchange(Own.HasLeft, true))
    Own.At = At;
}

void Network::distrustOrder() {
  IsUnordered = MayHaveRunAhead = Found.HasUnlistedMessages = true;
  for (Process &Each : Ranks)
    Each.HadUnseen = true;
}

void Network::abandon(llvm::StringRef Why, const ir::Node *At) {
  if (!std::exchange(IsAbandoned, true))
    Found.AbandonedBecause = {Why, At};
}

} // namespace mpitidy::engine
