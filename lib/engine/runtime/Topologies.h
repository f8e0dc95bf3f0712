// Cartesian and graph topologies.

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

/// The result of `MPI_Graph_create`, if its members are known; null for a rank
/// that is left out.
std::optional<Communicator *> createGraph(Runtime &Mpi, const MpiCall &Made);

/// Gives a graph the neighbours that `MPI_Dist_graph_create_adjacent` lists.
void readAdjacent(const MpiCall &Made, Communicator &Graph);

/// Answers the calls that ask for ranks, coordinates and dimensions in a grid.
void answerAboutGrid(Runtime &Mpi, const MpiCall &Made,
                     const Communicator &Comm);

} // namespace mpitidy::engine

#endif
