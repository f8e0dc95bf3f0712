// Finds the loops in which a process may wait for another to change memory.

#ifndef MPITIDY_LIB_ANALYSIS_SPINLOOPS_H
#define MPITIDY_LIB_ANALYSIS_SPINLOOPS_H

#include "lib/analysis/ModuleIndex.h"

namespace mpitidy::analysis {

/// Whether the loop may repeat until another process has done something, as one
/// does that polls a flag or retries a compare-and-swap. A loop that counts to
/// its end does not, nor one that calls a collective or only tests a request.
bool maySpin(ModuleIndex &Unit, const ir::Node &Loop);

} // namespace mpitidy::analysis

#endif
