// What happens when no rank can go on, and whose fault it is.

#include "lib/engine/matching/Network.h"

namespace mpitidy::engine {

using Progress = Operation::Progress;
using Kind = Operation::Kind;

bool Network::canRun(int Rank) const {
  const Process &Own = Ranks[Rank];
  return IsAbandoned ||
         std::cmp_greater_equal(llvm::count_if(Own.Awaited,
                                               [](const Operation *Each) {
                                                 return Each->isOver();
                                               }),
                                Own.Needed);
}

std::vector<Operation *> Network::blocking(int Rank) const {
  std::vector<Operation *> Open;
  if (!canRun(Rank))
    llvm::copy_if(Ranks[Rank].Awaited, std::back_inserter(Open),
                  [](const Operation *Each) { return !Each->isOver(); });
  return Open;
}

static std::vector<int> awaitedRanks(const Operation &Waiting) {
  if (Waiting.Peer && !Waiting.is(Kind::Collective))
    return {*Waiting.Peer};
  std::vector<int> Others;
  const CommGroup &Among = *Waiting.Among;
  for (auto [Place, Rank] :
       llvm::enumerate(Waiting.At ? llvm::ArrayRef(Among.Members)
                                  : Among.peersOf(Waiting.Rank)))
    if (Rank != Waiting.Rank && !(Waiting.At && Waiting.At->Parts[Place]))
      Others.push_back(Rank);
  return Others.empty() ? std::vector{Waiting.Rank} : Others;
}

/// Hides the awaited messages in loops that their partners are not assumed to
/// run.
bool Network::hideUnsharedLoops() {
  bool Dropped = false;
  for (int Rank = 0; Rank < Found.Processes; ++Rank) {
    for (Operation *Each : blocking(Rank)) {
      if (Each->is(Kind::Collective) ||
          llvm::all_of(awaitedRanks(*Each), [&](int Other) {
            return Ranks[Other].Premises.contains(Each->Premise);
          }))
        continue;
      hide(*Each, "it is in a loop that its partner may not run");
      Dropped = true;
    }
  }
  return Dropped;
}

bool Network::release(llvm::function_ref<bool(const Operation &)> MayGoOn) {
  bool Released = false;
  for (int Rank = 0; Rank < Found.Processes; ++Rank) {
    for (Operation *Each : blocking(Rank)) {
      if (Each->is(Kind::Collective) || !MayGoOn(*Each))
        continue;
      Released = Each->IsReleased = true;
      std::vector<int> Others = awaitedRanks(*Each);
      auto Unseen =
          llvm::find_if(Others, [&](int Other) { return !isInView(Other); });
      if (Unseen == Others.end())
        continue;
      Each->ReleasedFor = Ranks[*Unseen].UnseenCall;
      Overdue.push_back(Each);
    }
  }
  return Released;
}

/// Lets ranks go on as early as MPI may, so that the demanded sender comes to
/// its send. That rank is tried alone first, as the others may then stay put.
void Network::hastenSender() {
  ArrivalOrder::Demand &Forced = *Order.Forced;
  auto NeedsNobody = [](const Operation &Each) {
    if (!Each.is(Kind::Collective))
      return Each.mayEndEarly();
    return llvm::all_of(Each.Among->Members, [&](int Other) {
      return Other == Each.Rank || !Each.dependsOn(Other);
    });
  };
  for (const bool IsSenderOnly : {true, false}) {
    bool Released = false;
    for (int Rank = 0; Rank < Found.Processes; ++Rank)
      for (Operation *Each : blocking(Rank))
        if ((!IsSenderOnly || Rank == Forced.Sender) && NeedsNobody(*Each))
          Released = Each->IsReleased = true;
    Forced.NeededBuffering |= Released;
    if (Released)
      return;
  }
  abandon("the message cannot arrive in this order");
}

/// Follows who waits for whom, to a cycle or to a rank that has ended.
std::optional<Deadlock> Network::findDeadlock(bool OnlyCycle) const {
  Deadlock Stuck;
  Stuck.NeedsNoBuffering = WildcardChoseEarly;
  std::vector<int> Next(Found.Processes, -1);
  for (int Rank = 0; Rank < Found.Processes; ++Rank) {
    BlockedRank &At = Stuck.Everyone.emplace_back(Ranks[Rank].At);
    std::vector<Operation *> Open = blocking(Rank);
    // Prefer an operation that buffering cannot complete, since its wait is
    // certain.
    llvm::stable_sort(Open, [](const Operation *A, const Operation *B) {
      return A->mayEndEarly() < B->mayEndEarly();
    });
    for (const Operation *Each : llvm::reverse(Open)) {
      std::vector<int> Others = awaitedRanks(*Each);
      if (Each->is(Kind::Collective) && !llvm::all_of(Others, [&](int Other) {
            return isSurelyAbsent(*Each, Other);
          }))
        return std::nullopt;
      // A collective needs every rank, and a wildcard any that is left.
      auto Decisive = llvm::find_if(Others, [&](int Other) {
        return Ranks[Other].HasLeft == Each->is(Kind::Collective);
      });
      At.For = Each;
      Next[Rank] = Decisive == Others.end() ? Others.front() : *Decisive;
    }
  }
  for (bool WantsCycle : {false, true}) {
    for (int First = 0; First < Found.Processes; ++First) {
      std::vector<int> Way{First};
      while (Next[Way.back()] >= 0 &&
             !llvm::is_contained(Way, Next[Way.back()]))
        Way.push_back(Next[Way.back()]);
      bool IsCycle = Next[Way.back()] >= 0;
      if (WantsCycle != IsCycle || (!IsCycle && (OnlyCycle || Way.size() < 2)))
        continue;
      auto Begin = IsCycle ? llvm::find(Way, Next[Way.back()]) : Way.end() - 2;
      for (int Rank : llvm::make_range(Begin, Way.end())) {
        const BlockedRank &At = Stuck.Chain.emplace_back(Stuck.Everyone[Rank]);
        Stuck.NeedsNoBuffering |= At.For && At.For->mayEndEarly();
      }
      // Any sender ends the wait of a wildcard, so the deadlock is certain only
      // if no rank can go on by buffering.
      if (llvm::any_of(Stuck.Chain, [](const BlockedRank &At) {
            return At.For && !At.For->Peer && !At.For->is(Kind::Collective);
          }))
        for (const BlockedRank &At : Stuck.Everyone)
          Stuck.NeedsNoBuffering |= At.For && At.For->mayEndEarly();
      return Stuck;
    }
  }
  return std::nullopt;
}

/// Whether the cycle is a ring of receives at one call, which a send out of
/// view may have started.
static bool mayBePrimed(const Deadlock &Stuck) {
  return llvm::all_of(Stuck.Chain, [&](const BlockedRank &Each) {
    return !Each.For->is(Kind::Send) &&
           Each.For->Where == Stuck.Chain.front().For->Where;
  });
}

void Network::resolveStall() {
  assert(!IsAbandoned && "no rank waits once matching has stopped");
  if (matchWildcard() || hideUnsharedLoops())
    return;
  if (heldWildcard()) {
    hastenSender();
    return;
  }
  std::optional<Deadlock> Cycle = Buffered ? std::nullopt : findDeadlock(true);
  if (release([](const Operation &Each) { return Each.mayEndEarly(); }) ||
      release([&](const Operation &Each) {
        return llvm::any_of(awaitedRanks(Each),
                            [&](int Other) { return !isInView(Other); });
      })) {
    if (Cycle && (Overdue.empty() || !mayBePrimed(*Cycle)))
      Buffered = std::move(Cycle);
    if (Buffered)
      Buffered->EndedByBuffering = true;
    return;
  }
  Found.Stuck = findDeadlock(false);
  abandon(Found.Stuck ? "no rank can go on"
                      : "some ranks wait in a collective that the others may "
                        "have made in code that is not certain or not in view");
}

/// Whether `Wanted` was matched, or the rank makes a hidden call of the same
/// procedure.
bool Network::comesLater(const Operation &Wanted, int Rank,
                         bool AtSamePlace) const {
  return Wanted.State == Progress::Matched ||
         llvm::any_of(Found.Operations, [&](const Operation &Each) {
           return Each.Rank == Rank && Each.State == Progress::Hidden &&
                  Each.Called == Wanted.Called &&
                  (!AtSamePlace || Each.Where == Wanted.Where);
         });
}

/// Rotates a cycle so that it begins with the likeliest culprit: a collective
/// that the next rank never calls, or else a message.
void Network::blame(Deadlock &Stuck) const {
  std::vector<BlockedRank> &Chain = Stuck.Chain;
  assert(!Chain.empty() && Chain.front().For &&
         "a deadlock has a rank that waits");
  auto Suspicion = [&](const BlockedRank &Each) {
    int Next = &Each == &Chain.back() ? Chain.front().Rank : (&Each + 1)->Rank;
    if (Each.For->is(Kind::Collective))
      return comesLater(*Each.For, Next, false) ? 0 : 3;
    return Each.For->is(Kind::Send) == Stuck.NeedsNoBuffering ? 2 : 1;
  };
  if (Stuck.isCycle())
    std::ranges::rotate(Chain, std::ranges::max_element(Chain, {}, Suspicion));
  const Operation &First = *Chain.front().For;
  Stuck.IsSkippedCollective =
      First.is(Kind::Collective) &&
      (!Stuck.isCycle() || !comesLater(First, Chain[1].Rank, false));
}

/// With code out of view, a message that is left over may mean that the others
/// were paired one too early or too late.
void Network::classifyLeftovers() {
  Found.MessagesAreUncertain = llvm::any_of(Overdue, [](const Operation *Each) {
    // A receive that the run never waits for may be meant for the next round.
    return Each->State != Progress::Matched ||
           (Each->is(Kind::Send) && !Each->Partner->WasAwaited);
  });
  for (const Process &Each : Ranks) {
    if (!Each.HasLeft)
      continue;
    for (const Operation *Receive : Each.Receives)
      Found.MessagesAreUncertain |= llvm::any_of(
          awaitedRanks(*Receive), [&](int Other) { return !isInView(Other); });
    for (const Operation *Send : Each.Sends) {
      if (Each.HadUnseen)
        Found.MessagesAreUncertain = true;
      else if (Each.Premises.contains(Send->Premise) && isInView(Send->Rank) &&
               Send->Called->Kind == mpi::Family::PointToPoint)
        Found.Unreceived.push_back(Send);
    }
  }
}

void Network::conclude() {
  assert(llvm::all_of(
             Ranks, [](const Process &Each) { return Each.Awaited.empty(); }) &&
         "all ranks have ended");
  classifyLeftovers();
  Edges.conclude(!IsUnordered && !Found.MessagesAreUncertain);
  if (IsUnordered) {
    Found.AbandonedBecause = {"threads, tasks or compile errors leave the "
                              "order of the calls unknown"};
    Found.Stuck.reset();
    Found.Mismatch.reset();
    Found.Unreceived.clear();
    Found.Received.clear();
    return;
  }
  if (Found.Mismatch) {
    auto &[A, B] = *Found.Mismatch;
    auto Innocence = [&](const Operation *Own, const Operation *Other) {
      return std::tuple(comesLater(*Own, Other->Rank, true),
                        comesLater(*Own, Other->Rank, false),
                        Own->Rank == 0 && A->Called == B->Called);
    };
    if (Innocence(B, A) < Innocence(A, B))
      std::swap(A, B);
  }
  if (Found.Mismatch || Found.Stuck)
    Found.Unreceived.clear();
  else if (Found.Unreceived.empty())
    Found.Stuck = Buffered;
  if (Found.Stuck) {
    blame(*Found.Stuck);
    Found.DeadlockIsUncertain =
        Found.MessagesAreUncertain &&
        llvm::any_of(Found.Stuck->Chain, [](const BlockedRank &Each) {
          return Each.For && !Each.For->is(Kind::Collective);
        });
  }
}

} // namespace mpitidy::engine
