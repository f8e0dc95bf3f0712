// Two accesses to a window that conflict, and that nothing orders.

#ifndef MPITIDY_LIB_ENGINE_EVENTS_RACES_WINDOWRACE_H
#define MPITIDY_LIB_ENGINE_EVENTS_RACES_WINDOWRACE_H

#include "lib/engine/events/Block.h"
#include "lib/engine/events/races/Race.h"

namespace mpitidy::engine {

/// How a process has last synchronised a window.
enum class EpochKind : std::uint8_t { Unknown, Fence, Lock, Start };

/// What one side of a race does to the memory of a window.
struct WindowUse {
  enum class Kind : std::uint8_t {
    /// A load, a store, or the buffer of an MPI call.
    Direct,
    /// A put or a get.
    Transfer,
    /// An accumulate, or another call that is atomic for each element.
    Atomic,
  };

  Kind Is = Kind::Direct;
  /// Placed from the start of the target's part of the window.
  Block Data;
  /// The operation of an atomic call; null if it has none or it is not known.
  const mpi::Constant *Op = nullptr;
  EpochKind In = EpochKind::Unknown;
  /// The call that completes a transfer or an atomic call.
  const ir::Node *CompletedBy = nullptr;
  /// The code computes its target from the number of processes.
  bool SuitsAnyCount = false;
};

struct WindowRace : Race {
  enum class Conflict : std::uint8_t {
    /// One of the two writes, and they are not both atomic.
    Overlap,
    /// Locks keep the two apart, but the read may come before the first write.
    Initialization,
    // Atomic calls are atomic with each other only if they agree in these.
    BasicType,
    Alignment,
    Operation,
    /// The window's hints waive the order of one origin's atomic calls.
    Ordering,
  };

  Conflict Is = Conflict::Overlap;
  WindowUse FirstUse;
  WindowUse SecondUse;
  /// What the program calls the window; may be empty.
  std::string Window;
  /// The call that made it.
  const ir::Node *MadeBy = nullptr;
  /// The rank of the world whose memory it is.
  int Target = 0;
  /// One of the two has certainly begun before the other, and so lacks only its
  /// completion.
  bool FirstIsUnderWay = false;
  bool SecondIsUnderWay = false;
  /// One of the two belongs to the iteration after the other's, so that the
  /// synchronisation in their loop is not between them.
  bool FirstIsAhead = false;
  bool SecondIsAhead = false;
  /// The last call before the second that synchronises its rank, or null. Races
  /// that share it are cured together.
  const ir::Node *After = nullptr;
};

} // namespace mpitidy::engine

#endif
