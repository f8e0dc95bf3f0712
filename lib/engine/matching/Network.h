// Matches the operations of one world's ranks while they run.
//
// Every send and every collective is first taken to wait for its partners, as
// the standard allows. Only when no rank can go on are sends buffered.

#ifndef MPITIDY_LIB_ENGINE_MATCHING_NETWORK_H
#define MPITIDY_LIB_ENGINE_MATCHING_NETWORK_H

#include "lib/engine/matching/TrafficOrder.h"

namespace mpitidy::engine {

/// Which of its possible senders each wildcard receive takes.
struct ArrivalOrder {
  struct Pick {
    unsigned Taken = 0;
    unsigned Among = 0;
  };

  /// One wildcard is to wait for one sender, whatever MPI must buffer for that.
  struct Demand {
    int Receiver = 0;
    /// See `Operation::Number`.
    std::size_t Wildcard = 0;
    int Sender = 0;
    bool WasMet = false;
    bool NeededBuffering = false;
  };

  std::vector<Pick> Picks;
  std::optional<Demand> Forced;

  /// Moves to an order not tried yet; false if there is none.
  bool advance();
};

class Network {
public:
  /// Unless the run is the whole program, messages may be under way before it
  /// and after it.
  Network(int Processes, bool IsWholeProgram, ArrivalOrder &Order);

  // Network.cpp: what the ranks do.

  CommGroup &everyone() { return CommGroups.front(); }
  CommGroup &createGroup(std::vector<int> Members);
  /// Returns the same group to all the ranks that ask with these arguments.
  CommGroup &derivedGroup(CollectiveMatch &Parent,
                          const std::vector<int> &Members);
  CommGroup &localGroup(const CommGroup &Parent,
                        const std::vector<int> &Members, int Rank);
  /// Adds a pending or hidden operation, and matches it if it can.
  Operation &post(Operation Made);
  /// Suspends the rank until `Needed` of the operations are over.
  void await(const BlockedRank &At, std::vector<Operation *> Awaited,
             std::size_t Needed);
  /// The rank runs code out of view that may call collectives and, with
  /// `MaySend`, may send and receive too.
  void passUnseen(int Rank, const ir::Node &Site, bool MaySend);
  /// The rank assumes that the loops which `Premise` stands for do run.
  void assume(int Rank, std::size_t Premise);
  /// The rank reads input.
  void noteInput(int Rank, const Symbol *Read);
  /// Some rank assumes that a loop runs whose bound is input.
  void noteInputLoop();
  /// The rank takes the scenario's arm of a branch on input. Without
  /// `LeavesConstraints`, `Input` cannot record all that this implies.
  void noteChoice(int Rank, Scenario::value_type Choice,
                  bool LeavesConstraints);
  /// A rank may have gone past a call at which it would have waited.
  void noteRunAhead() { MayHaveRunAhead = true; }
  /// A rank's calls may run side by side, or some may be missing from the IR.
  void distrustOrder();
  /// The rank has finalized MPI or returned, and posts no more operations.
  void leave(const BlockedRank &At);
  [[nodiscard]] bool hasLeft(int Rank) const { return Ranks[Rank].HasLeft; }
  /// Stops matching, and lets all ranks run to their ends.
  void abandon(llvm::StringRef Why, const ir::Node *At = nullptr);
  [[nodiscard]] bool isAbandoned() const { return IsAbandoned; }
  /// Whether no code out of view can have sent or taken a message of the rank.
  [[nodiscard]] bool isInView(int Rank) const { return !Ranks[Rank].HadUnseen; }

  // Deadlocks.cpp: what happens when they cannot go on.

  [[nodiscard]] bool canRun(int Rank) const;
  /// When all ranks wait: lets at least one go on.
  void resolveStall();
  /// Completes `Found`, once all ranks have ended.
  void conclude();

  Traffic Found;
  /// Its edges are in `Found.Ordering` after `conclude`.
  TrafficOrder Edges{Found};
  /// The ranks must end at once, because one has rejected the process count.
  bool IsCancelled = false;
  /// The constraints on the input that all ranks share.
  Constraints Input;

private:
  struct Process {
    BlockedRank At;
    bool HasLeft = false;
    std::vector<Operation *> Awaited;
    std::size_t Needed = 0;
    std::size_t OperationsPosted = 0;
    /// The pending sends to it, and its own pending receives.
    std::vector<Operation *> Sends;
    std::vector<Operation *> Receives;
    /// See `Operation::Unseen`.
    std::size_t Unseen = 0;
    /// Code out of view may have sent or received for it.
    bool HadUnseen = false;
    /// The latest call that may have done so, or null.
    const ir::Node *UnseenCall = nullptr;
    std::map<const CommGroup *, Skipped> Skips;
    std::set<std::size_t> Premises{0};
    /// The ids of the input symbols that it has read.
    std::set<unsigned> Inputs;
    std::set<const ir::Node *> Choices;
  };
  /// A receive and a send.
  using Pair = std::pair<Operation *, Operation *>;

  // Network.cpp
  void checkInputAgrees();

  // MatchMessages.cpp
  void postMessage(Operation &Made);
  void hide(Operation &Unsure, llvm::StringRef Because);
  [[nodiscard]] std::vector<Pair> possibleMatches(int Rank,
                                                  bool OfWildcards) const;
  void match(Operation &Receive, Operation &Send);
  void matchAll(int Rank);
  [[nodiscard]] const Operation *heldWildcard() const;
  bool matchWildcard();

  // MatchCollectives.cpp
  void postCollective(Operation &Made);
  [[nodiscard]] bool agreeOnPremises(const Operation &A,
                                     const Operation &B) const;
  void compare(const Operation &Earlier, const Operation &Later);
  [[nodiscard]] bool isSurelyAbsent(const Operation &Waiting, int Rank) const;

  // Deadlocks.cpp
  [[nodiscard]] std::vector<Operation *> blocking(int Rank) const;
  bool hideUnsharedLoops();
  bool release(llvm::function_ref<bool(const Operation &)> MayGoOn);
  void hastenSender();
  [[nodiscard]] std::optional<Deadlock> findDeadlock(bool OnlyCycle) const;
  [[nodiscard]] bool comesLater(const Operation &Wanted, int Rank,
                                bool AtSamePlace) const;
  void blame(Deadlock &Stuck) const;
  void classifyLeftovers();

  ArrivalOrder &Order;
  std::size_t PicksMade = 0;
  std::deque<Process> Ranks;
  std::deque<CommGroup> CommGroups;
  /// For `localGroup`: the groups by parent and members, and how many of them
  /// each rank has made.
  std::map<std::pair<const CommGroup *, std::vector<int>>,
           std::deque<CommGroup *>>
      LocalGroups;
  std::map<std::tuple<const CommGroup *, std::vector<int>, int>, std::size_t>
      LocalGroupsMade;
  /// One hidden message for each envelope that any has.
  std::vector<const Operation *> HiddenMessages;
  /// The first cycle that the ranks got out of by buffering.
  std::optional<Deadlock> Buffered;
  /// The operations that ranks stopped waiting for, because code out of view
  /// may complete them.
  std::vector<const Operation *> Overdue;
  /// See `noteRunAhead` and `distrustOrder`.
  bool MayHaveRunAhead = false;
  bool IsUnordered = false;
  bool HasInputLoop = false;
  bool HasUnrecordedChoice = false;
  /// A wildcard took a message while buffering could have offered it another.
  bool WildcardChoseEarly = false;
  bool IsAbandoned = false;
};

} // namespace mpitidy::engine

#endif
