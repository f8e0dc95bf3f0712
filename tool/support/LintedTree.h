// The folders of the linted code, from which no program is ever run.

#ifndef MPITIDY_TOOL_SUPPORT_LINTEDTREE_H
#define MPITIDY_TOOL_SUPPORT_LINTEDTREE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringSet.h"

#include <string>

namespace mpitidy::tool {

/// Whoever wrote the linted code could have put any file in these folders: the
/// working folder, the folder of each of the project's files, the one that
/// holds them all, and the checkouts around them. The home folder and those
/// above it are too wide to count as a whole.
class LintedTree {
public:
  /// `Files` are the real paths of the project's files.
  explicit LintedTree(llvm::ArrayRef<std::string> Files);

  /// Whether the file is in the tree, or a symbolic link leads from the tree to
  /// it or from it into the tree.
  bool contains(llvm::StringRef File) const;

private:
  /// Everything below these folders is in the tree.
  llvm::StringSet<> Roots;
  /// The files directly in these folders are in the tree, but their subfolders
  /// are not.
  llvm::StringSet<> WideFolders;
};

} // namespace mpitidy::tool

#endif
