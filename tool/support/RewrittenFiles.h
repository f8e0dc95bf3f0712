// A file system that passes each file's text through a function.

#ifndef MPITIDY_TOOL_SUPPORT_REWRITTENFILES_H
#define MPITIDY_TOOL_SUPPORT_REWRITTENFILES_H

#include "llvm/Support/VirtualFileSystem.h"

namespace mpitidy::tool {

/// A rewrite must keep the text's length, because the file's status still gives
/// the size on disk.
using Rewrite = std::string (*)(llvm::StringRef Text);

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
rewriteFiles(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files,
             Rewrite Change);

} // namespace mpitidy::tool

#endif
