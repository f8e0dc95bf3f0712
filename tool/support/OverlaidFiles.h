// A file system that shows an overlay's texts in place of the files on disk.

#ifndef MPITIDY_TOOL_SUPPORT_OVERLAIDFILES_H
#define MPITIDY_TOOL_SUPPORT_OVERLAIDFILES_H

#include "lib/frontend/Overlay.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace mpitidy::tool {

/// LLVM's own overlays go by the spelling of a path and cannot hide a file.
/// This one also serves a file that is reached through a symbolic link.
class OverlaidFiles {
public:
  /// `Texts` must outlive this object, which must outlive the file systems that
  /// `open` returns.
  explicit OverlaidFiles(const frontend::Overlay &Texts);

  bool empty() const { return Texts.empty(); }
  /// Returns a new file system, with a working folder of its own.
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> open() const;

private:
  class View;

  const frontend::Overlay &Texts;
  /// The overlay's files and folders that are not on disk.
  llvm::StringMap<llvm::sys::fs::UniqueID> Added;
  /// The IDs of the replaced files and the names of the added ones. They let
  /// most lookups skip the search for a real path.
  llvm::DenseSet<llvm::sys::fs::UniqueID> Replaced;
  llvm::StringSet<> AddedNames;
};

} // namespace mpitidy::tool

#endif
