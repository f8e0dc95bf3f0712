// Recognises the loop that repeats a test until it succeeds, and so is a wait.

#ifndef MPITIDY_LIB_ANALYSIS_POLLING_H
#define MPITIDY_LIB_ANALYSIS_POLLING_H

#include "lib/analysis/ModuleIndex.h"

namespace mpitidy::analysis {

/// Returns the MPI call whose flag ends the loop, or null. The loop must have
/// no other exit, and do nothing else that another rank could notice.
const ir::Node *findPoll(const ModuleIndex &Unit, const ir::Node &Loop);

} // namespace mpitidy::analysis

#endif
