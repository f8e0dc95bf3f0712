// Finds requests that nothing after their start could complete.
//
// It reads the function's text, so it also covers code that no run reaches and
// loops and indices that a run cannot follow. In return, it gives up on any
// variable that is passed on. `engine::LeakFinder` finds the other lost
// requests.

#ifndef MPITIDY_LIB_ANALYSIS_UNAWAITED_H
#define MPITIDY_LIB_ANALYSIS_UNAWAITED_H

#include "lib/ir/Module.h"

namespace mpitidy::analysis {

struct UnawaitedStart {
  const ir::Node *Start = nullptr;
  /// The local that holds the request, or is the only pointer to it.
  const ir::Variable *Holder = nullptr;
};

/// Returns the first such start for each variable.
std::vector<UnawaitedStart> findUnawaited(const ir::Function &Owner);

} // namespace mpitidy::analysis

#endif
