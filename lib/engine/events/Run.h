// One execution of one function: what it assumes, and how it ended.

#ifndef MPITIDY_LIB_ENGINE_EVENTS_RUN_H
#define MPITIDY_LIB_ENGINE_EVENTS_RUN_H

#include "lib/engine/symbolic/Interval.h"
#include "lib/engine/trace/Trace.h"
#include "lib/ir/Module.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVector.h"

#include <cstdint>
#include <set>
#include <utility>

namespace mpitidy::engine {

/// The arm to take at some branches on input. At any other, both are joined.
using Scenario = llvm::SmallVector<std::pair<const ir::Node *, bool>, 4>;

struct RunPlan {
  const ir::Function *Root = nullptr;
  /// The size of the world, or 0 to leave size and rank symbolic.
  int Processes = 0;
  int Rank = 0;
  Scenario Choices;
  /// In steps, each about one node executed.
  std::uint64_t Budget = 0;
  /// Exceptions are thrown and caught. In other runs, a `throw` ends its path.
  bool EntersHandlers = false;
  /// Null unless `--trace` names the root.
  Trace *Log = nullptr;
};

struct RunResult {
  std::uint64_t Steps = 0;
  bool BudgetSpent = false;
  /// A guard of the program's own stopped the run.
  bool Rejected = false;
  /// The program certainly went wrong outside MPI, as by writing past an array.
  bool WentWrong = false;
  /// After a test of the size, it may have stopped out of view.
  bool MayHaveRejected = false;
  /// The root relies on a communicator whose size a world can fix.
  bool HasWorld = false;
  /// Concrete ranks and sizes would decide more than symbols do.
  bool DependsOnWorld = false;
  /// It has made a call that is more than a query.
  bool Communicated = false;
  /// The rank or the size goes into a count, a buffer or an array of a call.
  bool HasSizedCall = false;
  /// The world stands for a communicator that need not be `MPI_COMM_WORLD`.
  bool WorldIsUnnamed = false;
  /// Branches on input whose arms leave different states.
  llvm::SmallSetVector<const ir::Node *, 4> InputBranches;
  /// Branches on input of which one arm leaves early, each with the value of
  /// the condition that selects the other arm.
  Scenario InputExits;
  bool AskedForRank = false;
  bool PassedHandlers = false;
  /// The calls in the root function that are, or lead to, an MPI call that was
  /// reached.
  llvm::DenseSet<const ir::Node *> Reached;
  /// The process counts that the program's literals suggest.
  std::set<int> ImpliedCounts;

  void imply(std::int64_t Processes) {
    constexpr std::int64_t Most = 1 << 30;
    if (Processes >= 2 && Processes <= Most)
      ImpliedCounts.insert(static_cast<int>(Processes));
  }
};

/// How sure the engine is that the program can get here in this state.
enum class Certainty : std::uint8_t {
  /// Every branch on the way was known, or is the user's to choose.
  Sure,
  /// The root function is in an arm of an opaque branch, so only a fault that
  /// every state of the call has is certain.
  UnderUnknownBranch,
  /// So is a callee, which may also be choosing among several uses of what its
  /// caller passed.
  UnderCalleeBranch,
  /// An opaque branch on the way may rule out a placeholder that a caller
  /// passed, or the input that the scenario chose.
  CallerDependent,
};

} // namespace mpitidy::engine

#endif
