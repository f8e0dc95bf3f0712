// Finds requests that nothing after their start could complete.
//
// It reads the function's text and not a run, so it needs no count of a loop
// and no index to be known.

#ifndef MPITIDY_LIB_ANALYSIS_UNAWAITED_H
#define MPITIDY_LIB_ANALYSIS_UNAWAITED_H

#include "lib/ir/Module.h"

namespace mpitidy::analysis {

struct UnawaitedStart {
  const ir::Node *Start = nullptr;
  /// A local that is the request, or the only way to it.
  const ir::Variable *Holder = nullptr;
};

/// The first for each variable.
std::vector<UnawaitedStart> findUnawaited(const ir::Function &Owner);

} // namespace mpitidy::analysis

#endif
