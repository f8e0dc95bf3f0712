// Makes Flang read through a virtual file system, for which it has no option.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_SOURCE_FLANGFILES_H
#define MPITIDY_LIB_FRONTEND_FLANG_SOURCE_FLANGFILES_H

#include "llvm/Support/VirtualFileSystem.h"

namespace mpitidy::fortran {

/// The choice holds for the rest of the process.
void makeFlangReadFrom(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files);
/// The file system that Flang reads, which is the real one by default.
llvm::vfs::FileSystem &flangFiles();

} // namespace mpitidy::fortran

#endif
