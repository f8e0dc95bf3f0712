// Lays a datatype over the memory that it is used on.

#ifndef MPITIDY_LIB_ENGINE_EVENTS_TYPEFIT_H
#define MPITIDY_LIB_ENGINE_EVENTS_TYPEFIT_H

#include "lib/engine/events/MpiCall.h"
#include "lib/engine/memory/Layout.h"

namespace mpitidy::engine {

/// A place where the datatype and the memory disagree.
struct TypeConflict {
  enum class Kind : std::uint8_t {
    /// A number of another kind or width is there.
    OtherType,
    /// An element begins in padding or in the middle of a number.
    Misplaced,
    /// A pointer is there, or an object that owns memory elsewhere.
    Indirect,
  };

  Kind Is = Kind::OtherType;
  /// The types that the datatype and the memory have there.
  const mpi::Constant *Expected = nullptr;
  Leaf Found;
  /// Bytes from the start of the region's enclosing type.
  std::int64_t Offset = 0;
};

/// Whether values of this predefined datatype are laid out as those of the
/// scalar type are. Signedness makes no difference.
bool isLaidOutAs(const mpi::Constant &Basic, const ir::Type &Scalar);

/// The first conflict in `Count` elements that begin `Offset` bytes into an
/// array of `Enclosing`, looking no further than `Limit` bytes into it.
std::optional<TypeConflict>
findTypeConflict(const mpi::TypeMap &Map, std::int64_t Count,
                 const ir::Type &Enclosing, std::int64_t Offset,
                 std::int64_t Limit = Interval::Infinity);

/// The first conflict in the elements that the call certainly touches.
std::optional<TypeConflict> findTypeConflict(const MpiCall &Reached,
                                             const Footprint &Touched);

/// The predefined datatype for a scalar type, or null.
const mpi::Constant *datatypeOf(const ir::Type &Scalar);

} // namespace mpitidy::engine

#endif
