// Indexes many units, and shares the parse of their headers where it can.

#ifndef MPITIDY_TOOL_LINT_INDEXING_H
#define MPITIDY_TOOL_LINT_INDEXING_H

#include "tool/lint/UnitTasks.h"

namespace mpitidy::tool {

struct IndexJob {
  const Unit *Source = nullptr;
  /// Otherwise it is only in view.
  bool IsLinted = false;
};

/// Returns the index of each job's unit. Runs that share a cache seldom meet if
/// their seeds differ.
std::vector<TaskResult> indexUnits(llvm::ArrayRef<IndexJob> Jobs,
                                   const Inspection &Inspect, UnitTasks &Tasks,
                                   std::uint64_t Seed);

} // namespace mpitidy::tool

#endif
