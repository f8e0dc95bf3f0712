// Makes paths canonical for comparison, and short for display.

#ifndef MPITIDY_TOOL_SUPPORT_PATHS_H
#define MPITIDY_TOOL_SUPPORT_PATHS_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace mpitidy::tool {

/// The real path of the working folder.
const std::string &workingFolder();

/// The top of the Git checkout around the working folder, or else that folder.
const std::string &projectFolder();

/// Makes `Path` absolute, taking it as relative to `Base`.
std::string absolutePath(llvm::StringRef Path,
                         llvm::StringRef Base = workingFolder());

/// Like `absolutePath`, but also resolves symbolic links and `..`. The file
/// need not exist.
std::string realPath(llvm::StringRef Path,
                     llvm::StringRef Base = workingFolder());

/// Whether `Path` is `Folder` or lies below it.
bool isWithin(llvm::StringRef Path, llvm::StringRef Folder);

/// The deepest folder that holds both the folder and the path.
llvm::StringRef commonFolder(llvm::StringRef Folder, llvm::StringRef Path);

/// Makes `Path` relative to `Folder` if it lies below that folder, and
/// otherwise leaves it unchanged.
llvm::StringRef shortPath(llvm::StringRef Path,
                          llvm::StringRef Folder = workingFolder());

/// Makes `Path` relative to `Folder`, with `..` where needed. Both must be real
/// paths.
std::string relativePath(llvm::StringRef Path, llvm::StringRef Folder);

} // namespace mpitidy::tool

#endif
