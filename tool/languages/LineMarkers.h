// Reads the line markers of a preprocessed source.

#ifndef MPITIDY_TOOL_LANGUAGES_LINEMARKERS_H
#define MPITIDY_TOOL_LANGUAGES_LINEMARKERS_H

#include "llvm/Support/VirtualFileSystem.h"

namespace mpitidy::tool {

bool beginsWithMarker(llvm::StringRef Path);

/// Whether the file begins with a line marker, or ends in `.i` or `.ii`.
bool isPreprocessed(llvm::StringRef Path);

/// One inclusion of a file, or the main file.
struct Inclusion {
  /// As the marker spells it. Empty for text that comes before any marker.
  std::string Name;
  bool IsSystem = false;
  /// The bytes of the copy, with its markers and with what it includes.
  size_t Begin = 0;
  size_t End = 0;
};

struct MarkedLine {
  /// A part of the copy, without its line feed.
  llvm::StringRef Text;
  bool IsMarker = false;
  /// Where it came from.
  unsigned In = 0;
  unsigned Number = 0;
};

struct Markers {
  explicit Markers(llvm::StringRef Copy);

  /// In the order in which they begin.
  std::vector<Inclusion> Inclusions;
  std::vector<MarkedLine> Lines;
  /// The name in the first marker.
  std::string MainName;
  /// The preprocessor's working folder, if a marker tells it.
  std::string Folder;
};

/// Shows a Fortran copy with an `include` line in place of the text of
/// `mpif.h`, whose constants have no meaning for us. All else keeps its offset.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
restoreMpifIncludes(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files);

} // namespace mpitidy::tool

#endif
