// Tells which of today's findings a revision had too.

#ifndef MPITIDY_TOOL_SINCE_COUNTERPARTS_H
#define MPITIDY_TOOL_SINCE_COUNTERPARTS_H

#include "tool/results/LintResult.h"
#include "tool/since/Versions.h"

namespace mpitidy::tool {

/// For each present diagnostic, whether it is one of the former findings, where
/// that was or where its code has gone. A former finding excuses one at most.
std::vector<bool> haveCounterparts(llvm::ArrayRef<Diagnostic> Present,
                                   llvm::ArrayRef<Diagnostic> Former,
                                   Versions &Files);

} // namespace mpitidy::tool

#endif
