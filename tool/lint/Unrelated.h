// Keeps files that have nothing to do with MPI from failing the run. A commit
// hook is given such files too, often without the flags that they need.

#ifndef MPITIDY_TOOL_LINT_UNRELATED_H
#define MPITIDY_TOOL_LINT_UNRELATED_H

#include "tool/commands/Unit.h"
#include "tool/project/Project.h"
#include "tool/results/LintResult.h"
#include "tool/support/Console.h"

namespace mpitidy::tool {

/// Drops `-p` if its database does not exist, as in a fresh clone, provided
/// that only files are named and none has a sign of MPI.
void ignoreAbsentDatabase(CommandLine &Args, Console &Out);

/// Whether a run with no unit has missed nothing: only files were named, and
/// each is excluded, has no sign of MPI or has its checks turned off by its
/// `.clang-tidy`.
bool needsNoCheck(const Project &Sources, Configuration &Config,
                  const CommandLine &Args);

/// Whether the unit, or one of the files that it has `Read`, has a sign of MPI.
bool showsMpi(const Unit &Source, llvm::ArrayRef<std::string> Read,
              const frontend::Overlay &Texts = {});

/// Turns a file's compile errors into an omission if missing flags may explain
/// them and neither the file nor its includes have a sign of MPI. This applies
/// to Python files and to files named on the command line. `Results` has one
/// entry for each unit.
void dropUnrelatedErrors(llvm::ArrayRef<Unit> Units,
                         llvm::MutableArrayRef<LintResult> Results,
                         const CommandLine &Args);

} // namespace mpitidy::tool

#endif
