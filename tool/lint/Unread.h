// Finds the project's MPI code that no unit has read.

#ifndef MPITIDY_TOOL_LINT_UNREAD_H
#define MPITIDY_TOOL_LINT_UNREAD_H

#include "tool/commands/Unit.h"
#include "tool/project/Project.h"
#include "tool/results/LintResult.h"

namespace mpitidy::tool {

/// The headers in the named folders or, if no path is named, the sources that
/// the database lacks. Takes an outcome for each unit.
std::vector<Omission> findUnread(const Project &Sources,
                                 llvm::ArrayRef<Unit> Units,
                                 llvm::ArrayRef<LintResult> Outcomes,
                                 const CommandLine &Call);

} // namespace mpitidy::tool

#endif
