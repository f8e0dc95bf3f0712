// Finds the sources in a folder.

#ifndef MPITIDY_TOOL_PROJECT_FOLDERS_H
#define MPITIDY_TOOL_PROJECT_FOLDERS_H

#include "tool/results/Omissions.h"

#include "llvm/Support/Error.h"

namespace mpitidy::tool {

/// Whether a search for sources skips this file or folder.
bool isHidden(llvm::StringRef Path);

/// Returns the sources in and below a folder, in any language, sorted. Adds to
/// `Omissions` what cannot be read, and the linked folders that may hold
/// sources. Fails only if `Folder` itself cannot be read.
llvm::Expected<std::vector<std::string>>
sourcesIn(llvm::StringRef Folder, std::vector<Omission> &Omissions);

} // namespace mpitidy::tool

#endif
