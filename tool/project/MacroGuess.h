// Guesses the macros that switch MPI on, for files that come with no flags.

#ifndef MPITIDY_TOOL_PROJECT_MACROGUESS_H
#define MPITIDY_TOOL_PROJECT_MACROGUESS_H

#include "tool/commands/Unit.h"
#include "tool/options/CommandLine.h"

namespace mpitidy::tool {

/// If all the MPI calls of some unit depend on macros, defines those macros for
/// all the `Units`, in both `Flags` and `GuessedMacros`.
void guessMacros(llvm::ArrayRef<Unit *> Units, const CommandLine &Args);

} // namespace mpitidy::tool

#endif
