// Turns any Fortran compiler's command into flags for our front end.

#ifndef MPITIDY_TOOL_COMMANDS_FORTRANFLAGS_H
#define MPITIDY_TOOL_COMMANDS_FORTRANFLAGS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace mpitidy::tool {

/// Keeps the flags that change what `File` means, spelled as for gfortran.
/// `Folder` is where the compiler runs. `Compiler` is empty if the command
/// names none.
std::vector<std::string> fortranFlags(llvm::ArrayRef<const char *> Words,
                                      llvm::StringRef Compiler,
                                      llvm::StringRef File,
                                      llvm::StringRef Folder);

} // namespace mpitidy::tool

#endif
