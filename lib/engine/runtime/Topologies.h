// Cartesian topologies.

#ifndef MPITIDY_LIB_ENGINE_RUNTIME_TOPOLOGIES_H
#define MPITIDY_LIB_ENGINE_RUNTIME_TOPOLOGIES_H

#include "lib/engine/runtime/Runtime.h"

namespace mpitidy::engine {

/// Performs `MPI_Dims_create`. Returns false, and writes nothing, if the result
/// is not known.
[[nodiscard]] bool createDimensions(Runtime &Mpi, const MpiCall &Made);

/// The result of `MPI_Cart_create`; null for a rank that is left out.
Communicator *createCartesian(Runtime &Mpi, const MpiCall &Made,
                              bool &MayBeNull);

/// The result of `MPI_Cart_sub`.
Communicator *cutCartesian(Runtime &Mpi, const MpiCall &Made);

/// Answers the calls that ask for ranks, coordinates and dimensions in a grid.
void answerAboutGrid(Runtime &Mpi, const MpiCall &Made,
                     const Communicator &Comm);

} // namespace mpitidy::engine

#endif
