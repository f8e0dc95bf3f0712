// Tells Python sources from other files, and from installed packages.

#ifndef MPITIDY_TOOL_LANGUAGES_PYTHONFILES_H
#define MPITIDY_TOOL_LANGUAGES_PYTHONFILES_H

#include "llvm/ADT/StringRef.h"

namespace mpitidy::tool {

/// By its extension, or by its `#!` line if it has no extension.
bool isPython(llvm::StringRef Path);
bool mayUseMpi4py(llvm::StringRef Path);
/// Whether the folder is a virtual or a conda environment, or like one.
bool holdsInstalledPackages(llvm::StringRef Folder);

} // namespace mpitidy::tool

#endif
