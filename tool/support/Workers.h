// Runs tasks in parallel processes, so that a crash or a hang costs one task
// alone.

#ifndef MPITIDY_TOOL_SUPPORT_WORKERS_H
#define MPITIDY_TOOL_SUPPORT_WORKERS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <string>

namespace mpitidy::tool {

/// Why a task gave no result.
enum class WorkerFailure : std::uint8_t { Crashed, TimedOut, Killed };

struct Tasks {
  size_t Count = 0;
  /// The number of worker processes, or 0 for one on each core.
  unsigned Jobs = 0;
  /// The time limit for each task, or 0 for none.
  unsigned Seconds = 0;
  /// Whether a worker gains from tasks whose numbers follow each other.
  /// Otherwise they start in the order of their numbers.
  bool KeepsNeighbours = false;
  /// These callbacks run in a forked worker: `Run` for each task, and `CleanUp`
  /// before the worker exits.
  llvm::function_ref<std::string(size_t)> Run;
  llvm::function_ref<void()> CleanUp;
  /// These callbacks run in the parent process.
  llvm::function_ref<void(size_t)> OnStart;
  llvm::function_ref<void(size_t, llvm::StringRef)> OnResult;
  llvm::function_ref<void(size_t, WorkerFailure)> OnFailure;
};

/// No other thread may be running.
llvm::Error runIsolated(const Tasks &All);

} // namespace mpitidy::tool

#endif
