// The code that a spent budget has left unchecked.

#ifndef MPITIDY_LIB_ENGINE_EVENTS_CUTOFF_H
#define MPITIDY_LIB_ENGINE_EVENTS_CUTOFF_H

#include "lib/ir/Module.h"

namespace mpitidy::engine {

/// A function whose runs ran out of steps before they had checked its calls.
struct Cutoff {
  const ir::Function *In = nullptr;
  /// The first call that no run reached. Null if every call was checked, but
  /// matching did not finish.
  const ir::Node *Unreached = nullptr;
  /// It had no run, since the functions before it spent the steps of the unit.
  bool IsOfUnit = false;
};

} // namespace mpitidy::engine

#endif
