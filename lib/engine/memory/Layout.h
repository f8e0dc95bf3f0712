// Finds what lies at a byte offset in a type.

#ifndef MPITIDY_LIB_ENGINE_MEMORY_LAYOUT_H
#define MPITIDY_LIB_ENGINE_MEMORY_LAYOUT_H

#include "lib/engine/symbolic/Integer.h"
#include "lib/ir/Type.h"

#include <string>
#include <utility>

namespace mpitidy::engine {

/// Whether the type is known well enough to say what its bytes are.
bool hasLayout(const ir::Type *Ty);

/// The innermost thing at some offset: a scalar, or something that is not
/// looked into, such as a union or a list. A complex is two reals.
struct Leaf {
  /// Null for padding.
  const ir::Type *Ty = nullptr;
  std::int64_t Begin = 0;
  /// The bounds of the array that the leaf is an element of, or else its own
  /// bounds.
  std::int64_t RunBegin = 0;
  std::int64_t RunEnd = 0;
  /// The members that lead to it, as `pos.x`.
  std::string Path;
};

/// `Offset` must be less than the size of `Ty`.
Leaf leafAt(const ir::Type &Ty, std::int64_t Offset);

/// The range of bytes that a write with an unknown offset or length may touch.
/// The object is made of `Element`, and the write goes through a pointer to
/// `View` at `Offset`.
std::pair<std::int64_t, std::int64_t> reach(const ir::Type *Element,
                                            const Integer &Offset,
                                            const ir::Type *View,
                                            bool LengthIsKnown);

} // namespace mpitidy::engine

#endif
