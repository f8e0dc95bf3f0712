// Tells which of today's findings a revision had too.

#ifndef MPITIDY_TOOL_SINCE_COUNTERPARTS_H
#define MPITIDY_TOOL_SINCE_COUNTERPARTS_H

#include "tool/results/LintResult.h"
#include "tool/since/Versions.h"

namespace mpitidy::tool {

/// Tells for each present diagnostic whether it matches a former finding, at
/// the same place or where that finding's code has moved. A former finding is
/// matched at most once for each of its callers.
std::vector<bool> haveCounterparts(llvm::ArrayRef<Diagnostic> Present,
                                   llvm::ArrayRef<Diagnostic> Former,
                                   Versions &Files);

} // namespace mpitidy::tool

#endif
