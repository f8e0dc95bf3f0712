// Matches the operations of one world's ranks while they run.
//
// Every send and every collective is first taken to wait for its partners, as
// the standard allows. Only when no rank can go on are sends buffered.

#ifndef MPITIDY_LIB_ENGINE_MATCHING_NETWORK_H
#define MPITIDY_LIB_ENGINE_MATCHING_NETWORK_H

#include "lib/engine/events/Traffic.h"

namespace mpitidy::engine {

/// The sender that each wildcard takes, among those that it could.
struct ArrivalOrder {
  struct Pick {
    unsigned Taken = 0;
    unsigned Among = 0;
  };

  std::vector<Pick> Picks;

  /// Moves to an order not tried yet; false if there is none.
  bool advance();
};

class Network {
public:
  /// In a helper, messages may be under way before the run and after it.
  Network(int Processes, bool IsWholeProgram, ArrivalOrder &Order);

  // Network.cpp: what the ranks do.

  CommGroup &everyone() { return CommGroups.front(); }
  CommGroup &commGroup(std::vector<int> Members);
  /// The same team for all that ask with these members and this parent.
  CommGroup &derivedGroup(CollectiveMatch &Parent,
                          const std::vector<int> &Members);
  CommGroup &commGroupApart(const CommGroup &Parent,
                            const std::vector<int> &Members, int Rank);
  /// Takes `Made` on, as pending or as hidden.
  Operation &post(Operation Made);
  /// Suspends the rank until `Needed` of the operations are over.
  void await(const BlockedRank &At, std::vector<Operation *> Awaited,
             std::size_t Needed);
  /// The rank runs code that may communicate, or only take part in collectives.
  void passUnseen(int Rank, const ir::Node &Site, bool MaySend);
  void assume(int Rank, std::size_t Premise);
  /// The rank reads input; and some rank takes a loop that input bounds to run.
  void noteInput(int Rank, const Symbol *Read);
  void noteInputLoop();
  /// It takes an arm of a branch on input, of which `Input` may not say all.
  void noteChoice(int Rank, Scenario::value_type Choice,
                  bool LeavesConstraints);
  /// A rank may have gone past a call at which it would have waited.
  void loosen() { IsLoose = true; }
  /// A rank's calls may run side by side, or some may be missing from the IR.
  void distrustOrder();
  /// The rank makes no more operations.
  void leave(const BlockedRank &At);
  [[nodiscard]] bool hasLeft(int Rank) const { return Ranks[Rank].HasLeft; }
  /// Nothing is matched from now on.
  void abandon(llvm::StringRef Why, const ir::Node *At = nullptr);
  [[nodiscard]] bool isAbandoned() const { return IsAbandoned; }
  /// Whether no code out of view can have sent or taken a message of the rank.
  [[nodiscard]] bool isInView(int Rank) const { return !Ranks[Rank].HadUnseen; }

  // Deadlocks.cpp: what happens when they cannot go on.

  [[nodiscard]] bool canRun(int Rank) const;
  /// Lets at least one rank go on, when none can.
  void resolveStall();
  /// Completes `Found`, once all ranks have ended.
  void conclude();

  Traffic Found;
  /// The ranks are to end at once.
  bool IsCancelled = false;
  /// What all ranks take the input to be.
  Constraints Input;

private:
  struct Process {
    BlockedRank At;
    bool HasLeft = false;
    std::vector<Operation *> Awaited;
    std::size_t Needed = 0;
    /// The pending sends to it, and its own pending receives.
    std::vector<Operation *> Sends;
    std::vector<Operation *> Receives;
    std::size_t Unseen = 0;
    bool HadUnseen = false;
    std::map<const CommGroup *, Skipped> Skips;
    std::set<std::size_t> Premises{0};
    std::set<unsigned> Inputs;
    std::set<const ir::Node *> Choices;
  };
  using Pair = std::pair<Operation *, Operation *>;

  // Network.cpp
  void weighChoices();

  // MatchMessages.cpp
  void postMessage(Operation &Made);
  void hide(Operation &Unsure, llvm::StringRef Because);
  [[nodiscard]] std::vector<Pair> possibleMatches(int Rank,
                                                  bool OfWildcards) const;
  void match(Operation &Receive, Operation &Send);
  void matchAll(int Rank);
  bool matchWildcard();

  // MatchCollectives.cpp
  void postCollective(Operation &Made);
  [[nodiscard]] bool agreeOnPremises(const Operation &A,
                                     const Operation &B) const;
  void compare(const Operation &Earlier, const Operation &Later);
  [[nodiscard]] bool isSurelyAbsent(const Operation &Waiting, int Rank) const;

  // Deadlocks.cpp
  [[nodiscard]] std::vector<Operation *> blocking(int Rank) const;
  bool dropUnfounded();
  bool release(llvm::function_ref<bool(const Operation &)> MayGoOn);
  [[nodiscard]] std::optional<Deadlock> findDeadlock(bool OnlyCycle) const;
  [[nodiscard]] bool comesLater(const Operation &Wanted, int Rank,
                                bool AtSamePlace) const;
  void blame(Deadlock &Stuck) const;
  void weighLeftovers();

  ArrivalOrder &Order;
  std::size_t PicksMade = 0;
  std::deque<Process> Ranks;
  std::deque<CommGroup> CommGroups;
  std::map<std::pair<const CommGroup *, std::vector<int>>,
           std::deque<CommGroup *>>
      Apart;
  std::map<std::tuple<const CommGroup *, std::vector<int>, int>, std::size_t>
      ApartMade;
  /// One of each sort of message that may or may not be there.
  std::vector<const Operation *> HiddenMessages;
  /// The first cycle that the ranks got out of by buffering.
  std::optional<Deadlock> Buffered;
  /// Those that their ranks went on without, as code out of view may serve
  /// them.
  std::vector<const Operation *> Overdue;
  bool IsLoose = false;
  bool IsUnordered = false;
  bool HasInputLoop = false;
  bool HasVagueChoice = false;
  /// A wildcard took a message while buffering could have offered it another.
  bool WasHasty = false;
  bool IsAbandoned = false;
};

} // namespace mpitidy::engine

#endif
