// Recognises the loop that gives a matrix its rows: `a[i] = malloc(…)`.

#ifndef MPITIDY_LIB_ANALYSIS_ROWTABLE_H
#define MPITIDY_LIB_ANALYSIS_ROWTABLE_H

#include "lib/ir/Node.h"

namespace mpitidy::analysis {

/// The loop's store of a pointer at its own counter, if no later iteration can
/// undo what an earlier one stored; or null.
const ir::Node *findRowStore(const ir::Node &Loop);

} // namespace mpitidy::analysis

#endif
