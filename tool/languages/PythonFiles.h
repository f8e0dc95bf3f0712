// Tells Python sources from other files, and from installed packages.

#ifndef MPITIDY_TOOL_LANGUAGES_PYTHONFILES_H
#define MPITIDY_TOOL_LANGUAGES_PYTHONFILES_H

#include "llvm/ADT/StringRef.h"

namespace mpitidy::tool {

/// Whether the file is Python, by its extension or, if it has none, by its `#!`
/// line.
bool isPython(llvm::StringRef Path);
bool mayUseMpi4py(llvm::StringRef Path);
/// Whether the folder is a virtual or conda environment, `site-packages` or
/// `__pycache__`.
bool holdsInstalledPackages(llvm::StringRef Folder);

} // namespace mpitidy::tool

#endif
