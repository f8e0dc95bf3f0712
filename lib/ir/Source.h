// Positions in the user's source, in a form that names no parser.

#ifndef MPITIDY_LIB_IR_SOURCE_H
#define MPITIDY_LIB_IR_SOURCE_H

#include <cstdint>
#include <string>

namespace mpitidy::ir {

/// A position that only the front end can interpret; 0 is nowhere. All
/// instantiations of a template share their positions.
using Position = std::uint32_t;

/// The tokens from `Begin` to `End`, both included.
struct Range {
  Position Begin = 0;
  Position End = 0;

  explicit operator bool() const { return Begin != 0; }
  bool operator==(const Range &) const = default;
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
