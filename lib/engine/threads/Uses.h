// What threads do to the memory, the handles and the messages that they share.

#ifndef MPITIDY_LIB_ENGINE_THREADS_USES_H
#define MPITIDY_LIB_ENGINE_THREADS_USES_H

#include "lib/engine/events/MpiCall.h"
#include "lib/engine/events/races/Threads.h"
#include "lib/engine/threads/Guards.h"
#include "lib/engine/threads/Locks.h"

namespace mpitidy::engine {

/// Memory that a load, a store or an MPI call uses.
struct MemoryUse {
  Value At;
  llvm::SmallVector<Block, 1> Blocks;
  bool Writes = false;
  ThreadRace::Kind As = ThreadRace::Kind::Buffer;
  mpi::HandleKind Holds = mpi::HandleKind::None;
  std::string Name;
  Sharing::Birth Life;
  /// If it is a private copy that has no value yet: the clause that makes it.
  const ir::Node *UnsetBy = nullptr;
  /// If the call completes an operation that uses it: the call that has started
  /// that. Null and empty otherwise.
  const mpi::Procedure *StartedBy = nullptr;
  Place StartedAt;
};

struct HandleUse {
  Value Handle;
  mpi::HandleKind Kind = mpi::HandleKind::None;
  /// The call frees, commits, completes or changes it.
  bool Changes = false;
  /// The call is a collective on it.
  bool IsCollective = false;
  std::string Name;
  /// The key of an info object that the call sets or deletes, or null.
  const Object *Key = nullptr;
};

/// The messages that a probe or a receive may match.
struct Envelope {
  Value Comm;
  Value Source;
  Value Tag;
  bool IsProbe = false;
  /// For a probe: its thread goes on to receive.
  bool IsReceived = false;
};

/// One iteration of a loop that a thread runs by itself.
struct Round {
  const ir::Node *Loop = nullptr;
  /// Tells the times apart that the loop is entered.
  unsigned Entry = 0;
  unsigned Count = 0;
};

/// One execution of a worksharing construct.
struct Workshare {
  /// Tells the executions apart; 0 outside any.
  unsigned Serial = 0;
  /// Its `nowait`, or null.
  const ir::Node *NoWait = nullptr;
};

/// One load, store or MPI call of one strand.
struct Action {
  Place Where;
  /// Null unless it is an MPI call.
  const mpi::Procedure *Called = nullptr;
  const Strand *In = nullptr;
  Events When;
  /// See `Path::moment`.
  unsigned Moment = 0;
  /// The number of its thread in the team, if that is fixed.
  std::optional<std::int64_t> Thread;
  /// See `Schedule::ownerOf`.
  std::optional<std::int64_t> Owner;
  Workshare Within;
  /// The loops around it, outermost first.
  llvm::SmallVector<Round, 2> Rounds;
  /// It stores what the threads' private copies yield.
  bool Combines = false;
  /// The symbol of the thread's number, or null.
  const Symbol *Number = nullptr;
  /// Threads may have drawn different numbers from a shared counter, which the
  /// run has drawn once.
  bool HasTickets = false;
  Guarding Under;
  Holdings Held;
  /// Empty for a load or a store at a constant offset.
  Constraints Known;
  ThreadLevel Granted = ThreadLevel::Multiple;

  llvm::SmallVector<MemoryUse, 1> Memory;
  llvm::SmallVector<HandleUse, 0> Handles;
  std::optional<Envelope> Matches;
};

/// Adds what the call uses to `Into`. A `Life` is left for the caller to set.
void describeUses(const MpiCall &Made, Action &Into);

} // namespace mpitidy::engine

#endif
