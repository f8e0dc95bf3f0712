// Groups, as lists of the ranks of the run's world.

#ifndef MPITIDY_LIB_ENGINE_RUNTIME_GROUPS_H
#define MPITIDY_LIB_ENGINE_RUNTIME_GROUPS_H

#include "lib/engine/runtime/Runtime.h"

namespace mpitidy::engine {

/// The members of the group that the call makes, if they are known.
std::optional<std::vector<int>> groupMadeBy(Runtime &Mpi, const MpiCall &Made);

/// Answers `MPI_Group_size` and `MPI_Group_rank`, if the members are known.
void answerAboutGroup(Runtime &Mpi, const MpiCall &Made);

} // namespace mpitidy::engine

#endif
