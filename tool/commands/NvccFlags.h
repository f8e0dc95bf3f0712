// Spells nvcc's flags as other compilers do.

#ifndef MPITIDY_TOOL_COMMANDS_NVCCFLAGS_H
#define MPITIDY_TOOL_COMMANDS_NVCCFLAGS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace mpitidy::tool {

bool isNvcc(llvm::StringRef Program);

/// Whether the program is Kokkos's `nvcc_wrapper`, which takes a host
/// compiler's flags as well as `-Xcompiler`.
bool isNvccWrapper(llvm::StringRef Program);

/// Begins the word that a translation puts in place of `-ccbin COMPILER`.
inline constexpr char HostCompilerPrefix[] = "--compiler-bindir:";

/// Translates those of nvcc's flags that no host compiler has.
std::vector<std::string>
translateNvccWrapper(llvm::ArrayRef<const char *> Words);

/// Turns `--options-file FILE` into `@FILE`.
std::vector<std::string> nameOptionsFiles(llvm::ArrayRef<const char *> Words);

/// Splits nvcc's comma-separated lists into single flags, and unwraps the flags
/// for the host compiler.
std::vector<std::string> translateNvcc(llvm::ArrayRef<const char *> Words);

} // namespace mpitidy::tool

#endif
