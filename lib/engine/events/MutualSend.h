// A send in which ranks wait for each other.

#ifndef MPITIDY_LIB_ENGINE_EVENTS_MUTUALSEND_H
#define MPITIDY_LIB_ENGINE_EVENTS_MUTUALSEND_H

#include "lib/engine/events/Path.h"
#include "lib/mpi/Procedure.h"

namespace mpitidy::engine {

/// A rank's partner makes the same send, and receives only when it is over.
struct MutualSend {
  Place Where;
  const mpi::Procedure *Called = nullptr;
  /// The call that waits for a nonblocking send, or null.
  const ir::Node *Wait = nullptr;
  Place Receive;
};

} // namespace mpitidy::engine

#endif
