// Recognises the loop that repeats a test until it succeeds, and so is a wait.

#ifndef MPITIDY_LIB_ANALYSIS_POLLING_H
#define MPITIDY_LIB_ANALYSIS_POLLING_H

#include "lib/analysis/ModuleIndex.h"

namespace mpitidy::analysis {

/// The loop's call with a flag, if the loop ends just when that is set and does
/// nothing else that another rank could notice; or null.
const ir::Node *findPoll(const ModuleIndex &Unit, const ir::Node &Loop);

} // namespace mpitidy::analysis

#endif
