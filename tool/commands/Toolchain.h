// Finds the headers that come with compilers: Clang's own, and the site's
// GCC's.

#ifndef MPITIDY_TOOL_COMMANDS_TOOLCHAIN_H
#define MPITIDY_TOOL_COMMANDS_TOOLCHAIN_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace mpitidy::tool {

/// Never run: Clang's driver looks for standard libraries relative to it.
const std::string &clangPath();

/// The folder above Clang's own headers.
const std::string &clangResourceFolder();

/// Has Clang take the C++ library from the GCC whose folder follows.
inline constexpr llvm::StringLiteral GccFolderFlag = "--gcc-install-dir=";

/// The `lib/gcc/TARGET/VERSION` of a compiler, given by its path or by its name
/// on the `PATH`. It is empty unless the compiler is a GCC for this processor.
/// The compiler is not run.
std::string gccFolderOf(llvm::StringRef Compiler);

} // namespace mpitidy::tool

#endif
