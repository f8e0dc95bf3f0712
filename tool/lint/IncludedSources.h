// Lets a C or C++ source pass that is only a part of another.

#ifndef MPITIDY_TOOL_LINT_INCLUDEDSOURCES_H
#define MPITIDY_TOOL_LINT_INCLUDEDSOURCES_H

#include "tool/results/LintResult.h"
#include "tool/commands/Unit.h"

namespace mpitidy::tool {

/// Empties the outcome of a unit that does not compile alone, that no database
/// lists, and that another unit includes. Takes an outcome for each unit.
void excuseIncluded(const Project &Sources, llvm::ArrayRef<Unit> Units,
                    llvm::MutableArrayRef<Outcome> Outcomes,
                    const CommandLine &Call);

} // namespace mpitidy::tool

#endif
