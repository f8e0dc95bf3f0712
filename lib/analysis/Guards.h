// The conditions under which a statement runs, as its function's text has them.

#ifndef MPITIDY_LIB_ANALYSIS_GUARDS_H
#define MPITIDY_LIB_ANALYSIS_GUARDS_H

#include "lib/ir/Module.h"

#include "llvm/ADT/ArrayRef.h"

namespace mpitidy::analysis {

/// Whether a loop, or a jump backwards, may repeat any of the calls.
bool isInLoop(llvm::ArrayRef<const ir::Node *> Calls);

/// Whether a loop may come to the first of `Calls` in one iteration at most,
/// because a condition on the way picks an element or tests a flag. The others
/// are the calls that lead to it, innermost first.
bool mayRunOnce(llvm::ArrayRef<const ir::Node *> Calls);

/// Whether two calls are the two ends of one message by their text: they are
/// the only send and the only receive of their function, and each is made by
/// the rank that the other names. In opposite arms of a branch, one such test
/// suffices.
bool areSiblings(const ir::Node &Send, const ir::Node &Receive);

} // namespace mpitidy::analysis

#endif
