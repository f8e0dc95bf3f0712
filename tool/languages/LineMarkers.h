// Reads the line markers of a preprocessed source, which is called a copy here.
// The files that the markers name are its originals.

#ifndef MPITIDY_TOOL_LANGUAGES_LINEMARKERS_H
#define MPITIDY_TOOL_LANGUAGES_LINEMARKERS_H

#include "llvm/Support/VirtualFileSystem.h"

namespace mpitidy::tool {

bool beginsWithMarker(llvm::StringRef Path);

/// Whether the file begins with a line marker, or ends in `.i` or `.ii`.
bool isPreprocessed(llvm::StringRef Path);

/// One inclusion of a file, or the main file.
struct Inclusion {
  /// The file's name as the marker spells it. It is empty for text that comes
  /// before any marker.
  std::string Name;
  bool IsSystem = false;
  /// The inclusion's range in the copy, with its markers and nested inclusions.
  size_t Begin = 0;
  size_t End = 0;
};

struct MarkedLine {
  /// The line's text in the copy, without its line feed.
  llvm::StringRef Text;
  bool IsMarker = false;
  /// The index of the line's inclusion, and the line's number in that file.
  unsigned In = 0;
  unsigned Number = 0;
};

struct Markers {
  explicit Markers(llvm::StringRef Copy);

  /// The inclusions are in the order in which they begin.
  std::vector<Inclusion> Inclusions;
  std::vector<MarkedLine> Lines;
  /// The name in the first marker.
  std::string MainName;
  /// The preprocessor's working folder, if a marker tells it.
  std::string Folder;
};

/// Returns a file system in which a Fortran copy has an `include` line in place
/// of the text of `mpif.h`, because the checks know MPI's constants only from
/// our own `mpif.h`. All other text keeps its offset.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
restoreMpifIncludes(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files);

} // namespace mpitidy::tool

#endif
