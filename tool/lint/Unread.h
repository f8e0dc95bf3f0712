// Finds the project's MPI code that no unit has read.

#ifndef MPITIDY_TOOL_LINT_UNREAD_H
#define MPITIDY_TOOL_LINT_UNREAD_H

#include "tool/commands/Unit.h"
#include "tool/project/Project.h"
#include "tool/results/LintResult.h"

namespace mpitidy::tool {

/// Finds the unread headers with MPI calls in the named folders or, if no path
/// is named, the sources with MPI calls that the database lacks. `Results` has
/// one entry for each unit.
std::vector<Omission> findUnread(const Project &Sources,
                                 llvm::ArrayRef<Unit> Units,
                                 llvm::ArrayRef<LintResult> Results,
                                 const CommandLine &Args);

} // namespace mpitidy::tool

#endif
