// Reads of variables that MPI has written in a call which was not given them.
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

/// The first for each variable that `MayBeCached`.
std::vector<LateRead> findLateReads(const ir::Function &In);

} // namespace mpitidy::analysis

#endif
