// What the ranks of one world have done with their windows.
//
// Ranks run ahead of each other, so the log is judged once all have ended.

#ifndef MPITIDY_LIB_ENGINE_RACES_WINDOWLOG_H
#define MPITIDY_LIB_ENGINE_RACES_WINDOWLOG_H

#include "lib/engine/events/races/WindowRace.h"
#include "lib/engine/matching/Network.h"

namespace mpitidy::engine {

struct LoggedWindow;

/// What the info keys of a window allow its atomic calls.
struct AtomicRules {
  /// Calls that are concurrent may have any operations, or else the same one
  /// and `MPI_NO_OP`.
  bool MixesOps = false;
  bool MixesWithNoOp = true;
  /// Whether one origin's calls keep their order.
  bool ReadAfterWrite = true;
  bool WriteAfterRead = true;
};

struct LockEpoch {
  const LoggedWindow *Window = nullptr;
  int Rank = 0;
  /// Empty for all targets, or an unknown one.
  std::optional<int> Target;
  bool IsShared = false;
  /// The rank certainly takes the lock.
  bool IsDefinite = false;
  /// The rank sends, receives or calls a collective while it holds the lock.
  bool SpansCommunication = false;
  Event Acquired;
  std::optional<Event> Released;

  [[nodiscard]] bool excludes(const LockEpoch &Other) const {
    return Window == Other.Window && Rank != Other.Rank &&
           (!IsShared || !Other.IsShared) &&
           (!Target || !Other.Target || Target == Other.Target);
  }
};

/// From `MPI_Win_start` to `MPI_Win_complete`, or from `MPI_Win_post` to
/// `MPI_Win_wait`.
struct GroupEpoch {
  int Rank = 0;
  bool IsExposure = false;
  /// Empty unless the rank's epochs so far are all known, and so can be paired.
  std::optional<std::vector<int>> Partners;
  Event Opened;
  std::optional<Event> Closed;
  const ir::Node *ClosedBy = nullptr;
  /// For an access epoch: the exposure at each target, once they are paired.
  std::map<int, const GroupEpoch *> Exposures;
};

struct WindowAccess {
  /// `By.At` is when it begins.
  Race::Side By;
  WindowUse Use;
  /// What a transfer calls its window; may be empty.
  std::string Window;
  int Target = 0;
  /// When it is complete at its target; empty if it never is.
  std::optional<Event> Ended;
  /// When its own rank knows that. It is later than `Ended` for a fence.
  Event Settled;
  /// The locks that its rank holds throughout.
  llvm::SmallVector<const LockEpoch *, 1> Locks;
  /// The access epoch of a transfer after `MPI_Win_start`, or null.
  const GroupEpoch *Started = nullptr;
  /// The buffer that a put or an accumulate takes its data from.
  Value Source;
  /// The last call before it that synchronises its rank; may be empty.
  Place Synchronized;
  /// See `CallContext::Premise`.
  std::size_t Premise = 0;
  /// It returns data, so its completion at the origin is that at the target.
  bool Fetches = false;
  /// Nothing has given `Source` a value, so the result cannot matter.
  bool SendsUnsetData = false;
  /// It reads and then writes, as `+=` does.
  bool Updates = false;
  /// Its rank has not communicated since it made the window.
  bool IsEarly = false;
  /// It begins a loop that may wait for another rank. Such a loop is meant to
  /// race, but needs a first value too.
  bool MayPoll = false;
};

struct LoggedWindow {
  std::string Name;
  const ir::Node *MadeBy = nullptr;
  /// MPI has allocated its memory, which so begins without values.
  bool IsAllocated = false;
  AtomicRules Atomics;
  /// Some transfer that may write it is not among `Accesses`.
  bool HasUnlistedWrites = false;
  /// Those that certainly happen. Each rank's are in the order of its run.
  std::deque<WindowAccess> Accesses;
  std::deque<GroupEpoch> Epochs;
};

struct WindowLog {
  /// In the order in which they were made.
  std::deque<LoggedWindow> Windows;
  /// The group of a window is the same at all its ranks, and is no other's.
  std::map<const CommGroup *, LoggedWindow *> ByGroup;
  std::deque<LockEpoch> Locks;
  /// The events before which a rank may have waited for any event of any other,
  /// as by polling a flag. Unlike an opaque event, one needs no counterpart.
  std::vector<Event> Waits;
};

} // namespace mpitidy::engine

#endif
