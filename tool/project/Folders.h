// Finds the sources in a folder.

#ifndef MPITIDY_TOOL_PROJECT_FOLDERS_H
#define MPITIDY_TOOL_PROJECT_FOLDERS_H

#include "tool/results/Omissions.h"

#include "llvm/Support/Error.h"

namespace mpitidy::tool {

/// Whether a search of its folder leaves it out.
bool isHidden(llvm::StringRef Path);

/// In any language, and in order. Adds what cannot be read to `LeftOut`, and
/// the links to folders that may hold sources. Fails only if `Folder` itself
/// cannot be read.
llvm::Expected<std::vector<std::string>>
sourcesIn(llvm::StringRef Folder, std::vector<Omission> &LeftOut);

} // namespace mpitidy::tool

#endif
