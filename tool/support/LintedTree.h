// The folders whose programs are never run.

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
  /// Takes real paths.
  explicit LintedTree(llvm::ArrayRef<std::string> Files);

  /// Whether the file lies here, or is a symbolic link from or to here.
  bool contains(llvm::StringRef File) const;

private:
  /// All that lies below these is in the tree.
  llvm::StringSet<> Roots;
  /// Only the files directly in these are.
  llvm::StringSet<> WideFolders;
};

} // namespace mpitidy::tool

#endif
