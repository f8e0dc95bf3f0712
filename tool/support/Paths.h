// One spelling for each file, and a short one to show.

#ifndef MPITIDY_TOOL_SUPPORT_PATHS_H
#define MPITIDY_TOOL_SUPPORT_PATHS_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace mpitidy::tool {

/// Free of symbolic links.
const std::string &workingFolder();

/// The top of the Git checkout around the working folder, or else that folder.
const std::string &projectFolder();

/// `Path` as seen from the folder `Base`.
std::string absolutePath(llvm::StringRef Path,
                         llvm::StringRef Base = workingFolder());

/// The same, and free of symbolic links and dots. The file need not exist.
std::string realPath(llvm::StringRef Path,
                     llvm::StringRef Base = workingFolder());

/// Whether `Path` is `Folder` or lies below it.
bool isWithin(llvm::StringRef Path, llvm::StringRef Folder);

/// The deepest folder that holds both the folder and the path.
llvm::StringRef commonFolder(llvm::StringRef Folder, llvm::StringRef Path);

/// Relative to `Folder` if it lies below that, or else unchanged.
llvm::StringRef shortPath(llvm::StringRef Path,
                          llvm::StringRef Folder = workingFolder());

/// Relative to `Folder`, with `..` where needed. Takes real paths.
std::string relativePath(llvm::StringRef Path, llvm::StringRef Folder);

} // namespace mpitidy::tool

#endif
