// Turns any Fortran compiler's command into flags for our front end.

#ifndef MPITIDY_TOOL_COMMANDS_FORTRANFLAGS_H
#define MPITIDY_TOOL_COMMANDS_FORTRANFLAGS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace mpitidy::tool {

/// Keeps those of the words that change what `File` means, spelled as gfortran
/// has them. The compiler runs in `Folder`, and is empty if none is named.
std::vector<std::string> fortranFlags(llvm::ArrayRef<const char *> Words,
                                      llvm::StringRef Compiler,
                                      llvm::StringRef File,
                                      llvm::StringRef Folder);

} // namespace mpitidy::tool

#endif
