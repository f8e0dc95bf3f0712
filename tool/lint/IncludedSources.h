// Ignores the errors of a C or C++ source that is only a part of another.

#ifndef MPITIDY_TOOL_LINT_INCLUDEDSOURCES_H
#define MPITIDY_TOOL_LINT_INCLUDEDSOURCES_H

#include "tool/commands/Unit.h"
#include "tool/project/Project.h"
#include "tool/results/LintResult.h"

namespace mpitidy::tool {

/// Clears the result of each unit that does not compile alone, that no database
/// lists, and that another unit includes. `Results` has one entry for each
/// unit.
void dropIncludedSources(const Project &Sources, llvm::ArrayRef<Unit> Units,
                         llvm::MutableArrayRef<LintResult> Results,
                         const CommandLine &Args);

} // namespace mpitidy::tool

#endif
