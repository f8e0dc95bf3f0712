// The communication of one world's ranks, and what came of it.

#ifndef MPITIDY_LIB_ENGINE_EVENTS_TRAFFIC_H
#define MPITIDY_LIB_ENGINE_EVENTS_TRAFFIC_H

#include "lib/engine/events/Handles.h"
#include "lib/engine/events/Path.h"
#include "lib/engine/order/HappensBefore.h"
#include "lib/mpi/Procedure.h"

#include <deque>
#include <set>

namespace mpitidy::engine {

struct CollectiveMatch;
struct MessageRace;
struct Operation;

/// The data that one side sends or expects.
struct Payload {
  /// Lost if there is no such data, or it is not known.
  Integer Count;
  const Datatype *Type = nullptr;
  /// Where it lies in the memory of its own rank.
  Value At;
  /// The known parts of the bytes that are sent, packed; may be null.
  llvm::IntrusiveRefCntPtr<const Contents> Values = nullptr;

  [[nodiscard]] Integer bytes() const {
    return Type ? Count * Type->Size : Integer();
  }
  [[nodiscard]] bool isPickled() const {
    return Type && Type->Predefined == &mpi::pickleDatatype();
  }
};

/// The ranks that share a communicator, a window or a file. Here, as in all
/// traffic, ranks are those of the world.
struct CommGroup {
  std::vector<int> Members;
  /// For an intercommunicator: the place at which its second group begins.
  std::size_t Boundary = 0;
  /// The group's collectives, and how many of them each member has entered.
  std::deque<CollectiveMatch> Collectives;
  std::vector<std::size_t> Entered;

  /// The index of a member, or the number of members for any other process.
  [[nodiscard]] std::size_t placeOf(int Rank) const {
    return llvm::find(Members, Rank) - Members.begin();
  }
  /// The rank that `MPI_Comm_rank` gives a member.
  [[nodiscard]] std::size_t rankOf(int Rank) const {
    const std::size_t Place = placeOf(Rank);
    return Place < Boundary ? Place : Place - Boundary;
  }
  /// The members that the calls of one of them name by rank.
  [[nodiscard]] llvm::ArrayRef<int> peersOf(int Rank) const {
    const llvm::ArrayRef<int> All = Members;
    return Boundary == 0 || placeOf(Rank) < Boundary ? All.drop_front(Boundary)
                                                     : All.take_front(Boundary);
  }
};

/// The collectives that a rank may or may not have called since its last
/// certain one.
struct Skipped {
  std::set<llvm::StringRef> Names;
  std::set<const ir::Node *> Sites;
};

/// One rank's part in a message or a collective.
struct Operation {
  enum class Kind : std::uint8_t { Send, Receive, Probe, Collective };
  enum class Progress : std::uint8_t {
    Pending,
    Matched,
    /// The operation is left out of matching, because it is uncertain or may
    /// pair with an uncertain one.
    Hidden,
  };

  /// What MPI exchanges for other calls is matched as messages are, and apart
  /// from the program's own.
  enum class Channel : std::uint8_t {
    Messages,
    Partitions,
    /// Between the leaders in `MPI_Intercomm_create`.
    Leaders,
    /// From `MPI_Win_post` to `MPI_Win_start`.
    Posts,
    /// From `MPI_Win_complete` to `MPI_Win_wait`.
    Completions,
  };
  /// One block of a neighbourhood collective.
  struct Edge {
    /// At the other end; -1 for `MPI_PROC_NULL`.
    int Rank = -1;
    /// Tells apart several edges between two ranks, and is the same at both.
    std::size_t Label = 0;

    bool operator==(const Edge &) const = default;
  };
  struct Neighborhood {
    std::vector<Edge> Sources;
    std::vector<Edge> Destinations;
  };

  Kind Is = Kind::Send;
  Channel Over = Channel::Messages;
  Progress State = Progress::Pending;
  /// For `--trace`: why it is hidden.
  llvm::StringRef HiddenBecause;
  /// The rank has stopped waiting for it, as when a send is buffered.
  bool IsReleased = false;
  /// For `--trace`: the code out of view that may hold its partner, if it was
  /// released for that reason and the place is known.
  const ir::Node *ReleasedFor = nullptr;
  bool WasAwaited = false;
  /// The rank has come to the last call that can wait for it.
  bool IsDue = false;
  /// The rank certainly makes it, although it may be hidden.
  bool IsCertain = false;
  /// It is the start of a persistent request.
  bool IsStart = false;
  /// The program does not learn the source or the tag of the message.
  bool IgnoresStatus = false;
  /// The partner, or the enclosing loop, is computed from the size, so the
  /// program is meant for any process count.
  bool SuitsAnyCount = false;
  /// Outside the entry function: a rank that returns without it may take part
  /// through a call elsewhere.
  bool MayBeJoinedLater = false;
  const mpi::Procedure *Called = nullptr;
  Place Where;
  int Rank = 0;
  /// Counts the operations of its rank, and so finds it in another run.
  std::size_t Number = 0;
  /// When it was posted, and when its rank may first have known it complete.
  Event Began;
  std::optional<Event> Ended;
  /// Null if unknown.
  CommGroup *Among = nullptr;
  /// Hashes of the loops that are assumed to run, and of the calls out of view
  /// that its rank has made since the last collective of all ranks. Each is 0
  /// if there are none.
  std::size_t Premise = 0;
  std::size_t Unseen = 0;

  /// For a message. These are empty for a wildcard, or if they are unknown.
  std::optional<int> Peer;
  std::optional<std::int64_t> Tag;
  /// Partitioned requests pair in the order in which they are made. This counts
  /// those with one envelope, if it is known.
  std::optional<unsigned> Pairing;
  /// For a leader: the group that it leads.
  const CommGroup *Leads = nullptr;
  /// The data of a message or a reduction. For the creation of a window,
  /// `Count` is its size in bytes.
  Payload Data;
  const Operation *Partner = nullptr;

  /// For a collective. `Peer` is its root.
  CollectiveMatch *At = nullptr;
  Skipped Before;
  /// By the other side's place in the group, or else by the edges of
  /// `Neighbors`; empty if there is no such side.
  std::vector<Payload> Sent;
  std::vector<Payload> Expected;
  std::optional<Neighborhood> Neighbors;
  /// It names `MPI_PROC_NULL` as the root.
  bool StandsBy = false;
  /// For a leader in `MPI_Intercomm_create`: the other one's message, or null.
  const Operation *RemoteLeader = nullptr;
  /// The operation of a reduction if it is predefined, and whether it is known
  /// to be the program's own.
  const mpi::Constant *Op = nullptr;
  bool HasOwnOp = false;
  /// The communicator may be an intercommunicator, so that what it sends and
  /// what it expects need not agree.
  bool MayBeRemote = false;
  /// The arguments of a split or a merge. For the creation of a window, `Key`
  /// is the displacement unit.
  Integer Color;
  Integer Key;

  /// Takes it out of matching. The first reason is the one that is kept.
  void hide(llvm::StringRef Because) {
    if (std::exchange(State, Progress::Hidden) != Progress::Hidden)
      HiddenBecause = Because;
  }

  [[nodiscard]] bool is(Kind Other) const { return Is == Other; }
  [[nodiscard]] const ir::Node &site() const { return *Where.front(); }
  [[nodiscard]] bool isOver() const {
    return State != Progress::Pending || IsReleased;
  }
  /// Whether MPI may, but need not, let it end before its partners come.
  [[nodiscard]] bool mayEndEarly() const;
  /// Whether this part of a collective cannot end before another rank's begins.
  [[nodiscard]] bool dependsOn(int Other) const;
  /// Whether the envelopes may agree. For operations that are not hidden, that
  /// is exact.
  [[nodiscard]] bool mayMatch(const Operation &Other) const;
  /// Whether it has taken or found a message for `MPI_ANY_SOURCE`.
  [[nodiscard]] bool isMatchedWildcard() const { return Partner && !Peer; }
};

/// One collective operation of a group.
struct CollectiveMatch {
  /// By rank in the group; null for the members that have not entered it.
  std::vector<Operation *> Parts;
  /// The groups that it makes, by their members.
  std::map<std::vector<int>, CommGroup *> DerivedGroups;
};

/// Where one rank is when no rank can go on.
struct BlockedRank {
  int Rank = 0;
  /// Null if it has ended.
  const Operation *For = nullptr;
  /// The call that waits, or `MPI_Finalize`; empty and null if it has returned.
  Place Where;
  const mpi::Procedure *Called = nullptr;
};

struct Deadlock {
  /// Each waits for the next. The last has ended, or waits for the first.
  std::vector<BlockedRank> Chain;
  /// By rank.
  std::vector<BlockedRank> Everyone;
  /// The ranks go on if MPI buffers a send or leaves a collective early.
  bool NeedsNoBuffering = false;
  /// They did so in this run.
  bool EndedByBuffering = false;
  /// Every order of arrival at the wildcards is known to hang.
  bool IsInEveryOrder = true;
  /// The first rank waits in a collective that the second never calls.
  bool IsSkippedCollective = false;

  [[nodiscard]] bool isCycle() const { return Chain.back().For != nullptr; }
};

/// For `--trace`: why the engine gave something up, and where if that is known.
struct Explanation {
  llvm::StringRef Why;
  const ir::Node *At = nullptr;

  explicit operator bool() const { return !Why.empty(); }
};

/// A probe of any source, and what the program takes from its status.
struct ProbedReceive {
  Place Probe;
  /// The receive that follows it; null unless that takes any source too.
  const Operation *Receive = nullptr;
  bool UsesLength = false;
  bool UsesSource = false;
  bool UsesTag = false;
};

struct Traffic {
  int Processes = 0;
  /// The ranks are spread evenly and in order over this many nodes.
  int Nodes = 1;
  /// The program has asked which ranks share a node.
  bool DependsOnNodes = false;
  /// The run began with the program.
  bool IsWholeProgram = false;
  /// In the order in which they were posted.
  std::deque<Operation> Operations;
  HappensBefore Ordering;
  /// The matched receives, and the collectives that all members entered.
  std::vector<const Operation *> Received;
  std::vector<const CollectiveMatch *> Held;
  /// At most one of the next three says why the ranks did not all end well. In
  /// a mismatch, two ranks call different collectives or name different roots,
  /// and the likelier culprit is first.
  std::optional<std::pair<const Operation *, const Operation *>> Mismatch;
  std::optional<Deadlock> Stuck;
  std::vector<const Operation *> Unreceived;
  std::deque<ProbedReceive> Probed;
  std::vector<const MessageRace *> Races;
  /// Code out of view may put the messages right.
  bool MessagesAreUncertain = false;
  bool DeadlockIsUncertain = false;
  /// The program is not meant for this world: it stops, or names a rank that
  /// is not there.
  bool CountIsInvalid = false;
  Scenario Chosen;
  /// Why `CountIsInvalid` is set, and why matching stopped before the ranks
  /// did.
  Explanation VoidBecause;
  Explanation AbandonedBecause;
  /// Another order of arrival may be free of the faults of this run's messages.
  bool FailedInFirstOrder = false;
  /// Some rank has run code out of view that may communicate.
  bool HasUnseenCalls = false;
  /// Some rank may send or receive a message that `Operations` lacks.
  bool HasUnlistedMessages = false;

  void makeVoid(llvm::StringRef Why, const ir::Node *At = nullptr) {
    if (!std::exchange(CountIsInvalid, true))
      VoidBecause = {Why, At};
  }
};

} // namespace mpitidy::engine

#endif
