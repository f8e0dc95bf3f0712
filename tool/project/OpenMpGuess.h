// Guesses that files which come with no flags are built with OpenMP.

#ifndef MPITIDY_TOOL_PROJECT_OPENMPGUESS_H
#define MPITIDY_TOOL_PROJECT_OPENMPGUESS_H

#include "tool/commands/Unit.h"

namespace mpitidy::tool {

/// If any of the `Units` has a directive that starts a team, gives all of them
/// `-fopenmp`, since the level of thread support may depend on `_OPENMP`.
void guessOpenMp(llvm::ArrayRef<Unit *> Units);

} // namespace mpitidy::tool

#endif
