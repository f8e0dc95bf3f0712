// Positions in the user's source, in a form that names no parser.

#ifndef MPITIDY_LIB_IR_SOURCE_H
#define MPITIDY_LIB_IR_SOURCE_H

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <string>
#include <utility>

namespace mpitidy::ir {

/// Stands for a file and an offset, which `Syntax::locate` gives; 0 is nowhere.
/// Each expansion of a macro has positions of its own, and all instantiations
/// of a template share theirs. A front end uses the lower 32 bits, and the
/// linker numbers the units in the upper.
using Position = std::uint64_t;

/// The tokens from `Begin` to `End`, both included.
struct Range {
  Position Begin = 0;
  Position End = 0;

  explicit operator bool() const { return Begin != 0; }
  bool operator==(const Range &) const = default;
  bool operator<(const Range &Other) const {
    return std::pair(Begin, End) < std::pair(Other.Begin, Other.End);
  }
};

/// Where a position is shown. The path belongs to the module's `Syntax`.
struct Location {
  llvm::StringRef Path;
  /// In bytes, from 0.
  unsigned Offset = 0;
  unsigned Line = 0;
};

/// One change to the source.
struct Edit {
  enum class Place : std::uint8_t { Instead, Before, After };

  Range Where;
  std::string Text;
  Place How = Place::Instead;

  bool operator==(const Edit &) const = default;
};

} // namespace mpitidy::ir

#endif
