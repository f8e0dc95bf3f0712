// What `Builtin::Thread` does: OpenMP's constructs, and threads that a program
// starts itself.
//
// A `Block` whose first operand opens a region is that region. Its code stands
// where it is written, so an analysis that knows nothing of threads sees it run
// once.

#ifndef MPITIDY_LIB_IR_THREADS_H
#define MPITIDY_LIB_IR_THREADS_H

#include "lib/ir/Builder.h"

namespace mpitidy::ir {

enum class ThreadOperation : std::uint8_t {
  // These open a region.

  /// (threads or 0, condition): all the threads of a new team run it.
  Parallel,
  /// (thread): the thread with that number runs it.
  Masked,
  /// (whether a barrier follows): any one thread runs it.
  Single,
  Section,
  /// (counter): any one thread runs it.
  Iteration,
  /// (whether it may be deferred).
  Task,
  TaskGroup,
  /// (name): threads take turns in it.
  Critical,
  Atomic,
  Ordered,
  /// It only bounds the life of private copies.
  Scope,
  /// Its stores stand for what several threads have done, so no thread makes
  /// them.
  Results,
  /// Its statements may run side by side in ways that the IR does not show.
  Unordered,
  /// ([function]): the rest of the block is an `If` around the call that a new
  /// thread makes.
  Spawn,
  /// Like `Spawn`, for a thread that an object joins when it is destroyed.
  ScopedSpawn,

  // These follow the opening, and each takes an address.

  Private,
  FirstPrivate,
  DependsIn,
  DependsOut,

  // These may stand anywhere.

  /// (address): each thread has its own copy of the global.
  ThreadLocal,
  /// Yields the thread's number in its team.
  ThreadNumber,
  /// (threads): sets the size of later teams.
  SetTeamSize,
  Barrier,
  TaskWait,
  /// (address).
  Lock,
  Unlock,
  /// It may wait for other threads or release them, in some other way.
  Signal,
  /// It waits for some thread to end.
  Join,
};

/// `Call` must be a `Builtin::Thread`.
inline ThreadOperation threadOperationOf(const Node &Call) {
  return static_cast<ThreadOperation>(Call.number());
}
inline bool is(const Node &Call, ThreadOperation Does) {
  return Call.is(Builtin::Thread) && threadOperationOf(Call) == Does;
}
inline bool isRegion(const Node &Each) {
  return Each.is(NodeKind::Block) && !Each.Operands.empty() &&
         Each.operand(0).is(Builtin::Thread) &&
         threadOperationOf(Each.operand(0)) <= ThreadOperation::ScopedSpawn;
}
inline bool startsThread(ThreadOperation Does) {
  return Does == ThreadOperation::Spawn || Does == ThreadOperation::ScopedSpawn;
}
/// Whether the node starts threads, or waits for or excludes them.
bool synchronizes(const Node &Each);

/// `Ty` is what it yields.
Node *threadOperation(Builder &Make, ThreadOperation Does, const Type *Ty,
                      Builder::Operands From = {});

/// The operand of a `Critical`, a pointer of type `Ty`. `Name` may be empty.
Node *criticalName(Builder &Make, const Type *Ty, llvm::StringRef Name);

/// Turns the code of a loop, with what sets it up, into a region in which each
/// iteration is an `Iteration` or a `Task`, and the counter is private.
Node *shareIterations(Builder &Make, ThreadOperation As, const Type *Nothing,
                      Builder::Operands Code);

} // namespace mpitidy::ir

#endif
