// Says what a run knows of an MPI call's arguments.

#ifndef MPITIDY_LIB_ENGINE_EXPLAIN_ARGUMENTS_H
#define MPITIDY_LIB_ENGINE_EXPLAIN_ARGUMENTS_H

#include "lib/engine/events/MpiCall.h"
#include "lib/engine/explain/Unknowns.h"

namespace mpitidy::engine {

/// `count: 4, datatype: MPI_INT, …`. Explains to `Why` what is not known. It
/// loads nothing from `Heap`, since a load could change the rest of the run.
std::string describeArguments(const MpiCall &Call, const Memory &Heap,
                              const Trace &Log, Unknowns &Why);

} // namespace mpitidy::engine

#endif
