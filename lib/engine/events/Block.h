// A stretch of data as a count and a datatype describe it.

#ifndef MPITIDY_LIB_ENGINE_EVENTS_BLOCK_H
#define MPITIDY_LIB_ENGINE_EVENTS_BLOCK_H

#include "lib/engine/events/Handles.h"

namespace mpitidy::engine {

/// Consecutive elements of one datatype. Positions are in bytes from the
/// buffer argument, and lost where they are not known.
struct Block {
  Integer Count;
  Integer Offset = 0;
  /// Null if unknown.
  const Datatype *Type = nullptr;
  /// In a call with displacements: the peer whose block this is.
  std::int64_t Peer = -1;
  Operand GivenDisplacement;

  static Block ofBytes(const Integer &Length);

  /// The bytes of data, without gaps. A block with none touches no memory.
  [[nodiscard]] Integer bytes() const;
  /// The first byte that it touches, and the one after the last.
  [[nodiscard]] Integer begin() const;
  [[nodiscard]] Integer end() const;
};

} // namespace mpitidy::engine

#endif
