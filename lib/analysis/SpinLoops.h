// Finds the loops in which a process may wait for another to change memory.

#ifndef MPITIDY_LIB_ANALYSIS_SPINLOOPS_H
#define MPITIDY_LIB_ANALYSIS_SPINLOOPS_H

#include "lib/ir/Node.h"

namespace mpitidy::analysis {

class ModuleIndex;

/// Who may have to do something before a loop can end.
enum class Spin : std::uint8_t {
  /// The loop counts to its end, calls a collective, or only tests a request.
  Never,
  /// It calls no MPI and synchronises threads. It waits for another process
  /// only
  /// if it reads memory that they share.
  ForThread,
  /// It may poll a flag, or retry a compare-and-swap.
  ForProcess,
};

Spin spinOf(ModuleIndex &Unit, const ir::Node &Loop);

} // namespace mpitidy::analysis

#endif
