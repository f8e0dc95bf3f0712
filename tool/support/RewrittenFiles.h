// Shows files with other text than they have.

#ifndef MPITIDY_TOOL_SUPPORT_REWRITTENFILES_H
#define MPITIDY_TOOL_SUPPORT_REWRITTENFILES_H

#include "llvm/Support/VirtualFileSystem.h"

namespace mpitidy::tool {

/// It must keep the length, which readers also learn from a file's status.
using Rewrite = std::string (*)(llvm::StringRef Text);

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
rewriteFiles(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files,
             Rewrite Change);

} // namespace mpitidy::tool

#endif
