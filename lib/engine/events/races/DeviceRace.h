// MPI is given memory that a GPU may still be using.

#ifndef MPITIDY_LIB_ENGINE_EVENTS_RACES_DEVICERACE_H
#define MPITIDY_LIB_ENGINE_EVENTS_RACES_DEVICERACE_H

#include "lib/engine/events/MpiCall.h"
#include "lib/engine/events/races/Race.h"

namespace mpitidy::engine {

/// The first side is the `Device` builtin that has queued the work, and the
/// second is `Call`.
struct DeviceRace : Race {
  const MpiCall *Call = nullptr;
  /// Null unless the work is a known kernel.
  const ir::Function *Kernel = nullptr;
  /// The kernel's load or store. Null if its body is out of view.
  const ir::Node *Access = nullptr;
  bool IsOnDefaultStream = false;
};

} // namespace mpitidy::engine

#endif
