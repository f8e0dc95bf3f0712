// Follows received data through one iteration of a loop, to find evidence that
// it matters which message was taken. A use that is not understood is none.

#ifndef MPITIDY_LIB_ENGINE_RACES_DATAUSE_H
#define MPITIDY_LIB_ENGINE_RACES_DATAUSE_H

#include "lib/engine/events/Traffic.h"

namespace mpitidy::engine {

/// Whether `Outer` stores by its counter what `Inner` collects, or prints,
/// sends or tests a result that holds the messages of one iteration alone.
bool usesByRound(const Traffic &Exchanged, const Operation &Receive,
                 const ir::Node &Inner, const ir::Node &Outer);

/// Whether the data of `Rest` is placed by, or printed with, what `Head` has
/// returned in the same iteration.
bool usesAsRecord(const Operation &Head, const Operation &Rest,
                  const ir::Node &Loop);

/// Whether a function that leads to the call reads any status.
bool mayReadStatus(const Place &Where);

} // namespace mpitidy::engine

#endif
