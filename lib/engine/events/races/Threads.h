// The faults of threads that call MPI.

#ifndef MPITIDY_LIB_ENGINE_EVENTS_RACES_THREADS_H
#define MPITIDY_LIB_ENGINE_EVENTS_RACES_THREADS_H

#include "lib/engine/events/races/Race.h"

namespace mpitidy::engine {

enum class ThreadLevel : std::uint8_t {
  Single,
  Funneled,
  Serialized,
  Multiple
};

/// An MPI call that needs a higher level than the program has asked for.
struct ThreadCall {
  Race::Side Made;
  ThreadLevel Asked = ThreadLevel::Single;
  ThreadLevel Needed = ThreadLevel::Multiple;
  /// The call that asks for the level; null unless the run has made it.
  const ir::Node *Init = nullptr;
  /// What starts the team or the thread, and the construct that gives the call
  /// to a thread. Both are a `Builtin::Thread`.
  const ir::Node *Start = nullptr;
  const ir::Node *Construct = nullptr;
  /// For `Multiple`: a call that may be under way at the same time. It may be
  /// the same one.
  const ir::Node *Beside = nullptr;
  const RunPlan *Plan = nullptr;
  Scenario Chosen;
};

/// The second side is always an MPI call.
struct ThreadRace : Race {
  enum class Kind : std::uint8_t {
    Buffer,
    /// Both start, complete or free one request.
    Request,
    /// One makes, changes or frees a handle that the other uses.
    Handle,
    /// The program reads a status or a flag that another thread's call writes.
    Output,
    Collective,
    /// The second probes for a message that the first may take.
    Probe,
    /// The second initializes or finalizes MPI.
    Lifetime,
    /// The second finalizes MPI outside the main thread. The first is the same.
    WrongThread,
    /// The second sends a private copy that has no value. The first is the
    /// same, and `FirstIn` is the clause.
    UnsetCopy,
  };

  Kind Is = Kind::Buffer;
  /// For `Request`, `Handle` and `Collective`.
  mpi::HandleKind Shared = mpi::HandleKind::None;
  /// The constructs that give each side to its thread. Each is a
  /// `Builtin::Thread`, or null for the thread that has started the other.
  const ir::Node *FirstIn = nullptr;
  const ir::Node *SecondIn = nullptr;
  /// A lock lets one in at a time, but in either order.
  bool TakeTurns = false;
  /// Both sides are in code that several threads run, each for itself.
  bool IsOneCode = false;
  /// The first side is in an earlier (-1) or a later (1) iteration than the
  /// second, of a loop around both.
  int IterationsApart = 0;
  /// The first side stores what the threads' private copies yield.
  bool Combines = false;
  /// The `nowait` that leaves out a barrier between the two, or null.
  const ir::Node *NoWait = nullptr;
  /// If the second side starts an operation that races only while it lasts: the
  /// call that completes it.
  const ir::Node *LastsUntil = nullptr;
};

} // namespace mpitidy::engine

#endif
