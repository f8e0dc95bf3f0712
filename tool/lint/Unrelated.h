// Lets files pass that have nothing to do with MPI. A commit hook is given
// them too, and often without the flags that they need.

#ifndef MPITIDY_TOOL_LINT_UNRELATED_H
#define MPITIDY_TOOL_LINT_UNRELATED_H

#include "tool/commands/Unit.h"
#include "tool/project/Project.h"
#include "tool/results/LintResult.h"
#include "tool/support/Console.h"

namespace mpitidy::tool {

/// Drops a `-p` that names nothing, as in a fresh clone, if only files are
/// named and none shows MPI.
void forgoAbsentDatabase(CommandLine &Call, Console &Out);

/// Whether a run with no unit has missed nothing: only files were named, and
/// each shows no MPI or has its checks turned off by its `.clang-tidy`.
bool needsNoCheck(const Project &Sources, Configuration &Config,
                  const CommandLine &Call);

/// Where a Python file or a named file shows no MPI, nor does anything that it
/// includes, turns the errors that a lack of flags explains into an omission.
/// Takes an outcome for each unit.
void excuseUnrelated(llvm::ArrayRef<Unit> Units,
                     llvm::MutableArrayRef<LintResult> Outcomes,
                     const CommandLine &Call);

} // namespace mpitidy::tool

#endif
