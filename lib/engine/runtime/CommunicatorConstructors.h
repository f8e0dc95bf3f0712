// The communicators that constructors make, and the ranks that share them.

#ifndef MPITIDY_LIB_ENGINE_RUNTIME_COMMUNICATORCONSTRUCTORS_H
#define MPITIDY_LIB_ENGINE_RUNTIME_COMMUNICATORCONSTRUCTORS_H

#include "lib/engine/runtime/Runtime.h"

namespace mpitidy::engine {

/// Whether the procedure joins the two groups of an intercommunicator.
inline bool isMerge(const mpi::Procedure &Called) {
  return Called.IsCollective && Called.Requires == mpi::Requirement::Inter;
}

/// Makes the communicator that the call returns through `Output`.
void createCommunicator(Runtime &Mpi, const MpiCall &Made,
                        const Argument &Output);

/// Gives a new communicator, window or file the same group at all its members.
void assignGroup(Runtime &Mpi, const MpiCall &Made, Resource &New);

} // namespace mpitidy::engine

#endif
