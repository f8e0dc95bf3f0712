// Draws what the ranks of a world do at a fault between them.

#ifndef MPITIDY_CHECKS_SUPPORT_MESSAGES_TIMELINES_H
#define MPITIDY_CHECKS_SUPPORT_MESSAGES_TIMELINES_H

#include "checks/support/api/Drawing.h"
#include "lib/engine/events/Traffic.h"

namespace mpitidy::checks {

/// The two calls at fault, which may be the same, among any other `Calls`. Each
/// is drawn with its data. Two sends are drawn as a race.
Timeline drawCalls(llvm::ArrayRef<const engine::Operation *> Calls,
                   const engine::Operation &One,
                   const engine::Operation &Other);

/// Where each rank of a world that is stuck waits or has ended, and the last
/// calls that brought it there.
Timeline drawHang(const engine::Traffic &Exchanged);

} // namespace mpitidy::checks

#endif
