// Keeps excluded files in view, and out of the report.

#ifndef MPITIDY_TOOL_LINT_EXCLUDED_H
#define MPITIDY_TOOL_LINT_EXCLUDED_H

#include "tool/options/Exclusions.h"
#include "tool/project/Plan.h"
#include "tool/results/LintResult.h"

namespace mpitidy::tool {

/// Moves the commands of excluded files to the context. Returns how many files
/// those are.
llvm::Expected<size_t> setAsideExcluded(Project &Sources, Exclusions &Excluded);

/// Drops the findings, calls and omissions in excluded files, such as headers,
/// and withholds the fixes that edit one. Compile errors stay.
void dropExcluded(LintResult &Linted, Plan &Planned, Exclusions &Excluded);

} // namespace mpitidy::tool

#endif
