// The names that a file mentions, by which macros could change its meaning.

#ifndef MPITIDY_TOOL_HEADERS_FILEOUTLINE_H
#define MPITIDY_TOOL_HEADERS_FILEOUTLINE_H

#include "llvm/ADT/StringRef.h"

#include <vector>

namespace mpitidy::tool {

/// The same in all processes, and fit to be a key of a `DenseMap`.
using NameHash = std::uint64_t;
NameHash hashName(llvm::StringRef Name);

/// Code that no directive interrupts.
struct Stretch {
  unsigned Offset = 0;
  unsigned Tokens = 0;
  /// The braces that it opens, less those that it closes.
  int Opens = 0;
  /// It is a `#pragma pack`, which holds for the files that follow.
  bool Packs = false;
  std::vector<NameHash> Names;
};

/// A system header is one stretch, its directives included. `Text` must end
/// with a null byte.
std::vector<Stretch> outlineFile(llvm::StringRef Text, bool IsSystem);

} // namespace mpitidy::tool

#endif
