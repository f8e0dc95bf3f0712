// Prints fixes as a unified diff.

#ifndef MPITIDY_TOOL_FIXES_PATCH_H
#define MPITIDY_TOOL_FIXES_PATCH_H

#include "tool/fixes/Fixes.h"

namespace mpitidy::tool {

/// The folder to apply the patch in: the working folder, unless a file lies
/// outside it.
llvm::StringRef patchFolder(const Fixes &Chosen);

/// Prints a patch for `git apply` or `patch -p1`.
void printPatch(const Fixes &Chosen, llvm::raw_ostream &Out);

} // namespace mpitidy::tool

#endif
