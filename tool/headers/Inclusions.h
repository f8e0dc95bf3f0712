// The files that a unit includes, and what the preprocessor makes of each.

#ifndef MPITIDY_TOOL_HEADERS_INCLUSIONS_H
#define MPITIDY_TOOL_HEADERS_INCLUSIONS_H

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace mpitidy::tool {

/// One time that the preprocessor enters a file.
struct IncludedFile {
  /// A hash of the file, of its code that is not skipped, and of the macros
  /// that this code meets. Of a system header, only the user's macros count.
  std::uint64_t Meaning = 0;
  /// The index after those of the inclusions within it.
  unsigned End = 0;
  unsigned Tokens = 0;
  /// No code that comes before it encloses it.
  bool IsMovable = false;
  /// What follows `#include` to find it from anywhere. It is empty unless the
  /// user's code names the file, and may do so twice.
  std::string Name;
};

struct Inclusions {
  /// In the order in which they begin.
  std::vector<IncludedFile> All;
  /// The sorted meanings that another order of the headers must keep. The C
  /// and C++ standards let their own headers come in any order.
  std::vector<std::uint64_t> Essence;
};

std::string encode(const Inclusions &Found);
Inclusions decodeInclusions(llvm::StringRef Bytes);

} // namespace mpitidy::tool

#endif
