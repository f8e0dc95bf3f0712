// Reaches the command-line options that clangd keeps to itself.

#ifndef MPITIDY_TOOL_CLANGD_OPTIONS_H
#define MPITIDY_TOOL_CLANGD_OPTIONS_H

#include "llvm/Support/CommandLine.h"

namespace mpitidy::tool {

/// The value of one of clangd's options that take a path.
inline std::string &pathOption(llvm::StringRef Name) {
  return dynamic_cast<llvm::cl::opt<std::string> &>(
      *llvm::cl::getRegisteredOptions().lookup(Name));
}

} // namespace mpitidy::tool

#endif
