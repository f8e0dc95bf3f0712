// Finds reads of a receive buffer after a wait. The wait is not given the
// buffer, so the compiler does not know that it has changed.
//
// This is about what a compiler sees of one function, so it follows the text
// and needs no run.

#ifndef MPITIDY_LIB_ANALYSIS_LATEREADS_H
#define MPITIDY_LIB_ANALYSIS_LATEREADS_H

#include "lib/ir/Module.h"

namespace mpitidy::analysis {

struct LateRead {
  const ir::Variable *Buffer = nullptr;
  const ir::Node *Receive = nullptr;
  const ir::Node *Completion = nullptr;
  const ir::Node *Use = nullptr;
};

/// Returns the first such read of each variable that `MayBeCached`.
std::vector<LateRead> findLateReads(const ir::Function &In);

} // namespace mpitidy::analysis

#endif
