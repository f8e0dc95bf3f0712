// Recognises the loop that gives a matrix its rows: `a[i] = malloc(…)`.

#ifndef MPITIDY_LIB_ANALYSIS_ROWTABLE_H
#define MPITIDY_LIB_ANALYSIS_ROWTABLE_H

#include "lib/ir/Node.h"

namespace mpitidy::analysis {

/// Returns the loop's store of a pointer to `a[counter]`, or null. No iteration
/// may be able to undo what an earlier one has stored.
const ir::Node *findRowStore(const ir::Node &Loop);

} // namespace mpitidy::analysis

#endif
