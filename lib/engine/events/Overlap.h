// Whether two blocks of data share bytes.

#ifndef MPITIDY_LIB_ENGINE_EVENTS_OVERLAP_H
#define MPITIDY_LIB_ENGINE_EVENTS_OVERLAP_H

#include "lib/engine/events/Block.h"
#include "lib/engine/symbolic/Constraints.h"

namespace mpitidy::engine {

/// Whether the blocks certainly overlap, provided that neither is empty.
/// `Shift` is the distance in bytes from the buffer of `A` to that of `B`.
/// Strided blocks may interleave without overlapping.
bool mustOverlap(const Constraints &Known, const Block &A, const Block &B,
                 const Integer &Shift = 0);

} // namespace mpitidy::engine

#endif
