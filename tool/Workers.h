// Runs tasks in parallel, so that a crash costs one task alone.

#ifndef MPITIDY_TOOL_WORKERS_H
#define MPITIDY_TOOL_WORKERS_H

#include "llvm/ADT/STLFunctionalExtras.h"

#include <cstddef>
#include <vector>

namespace mpitidy::tool {

/// Calls `Task` with each number below `Count`, on at most `Jobs` threads or,
/// for 0, one for each core. Returns the numbers at which it crashed, in order.
std::vector<size_t> runIsolated(size_t Count, unsigned Jobs,
                                llvm::function_ref<void(size_t)> Task);

} // namespace mpitidy::tool

#endif
