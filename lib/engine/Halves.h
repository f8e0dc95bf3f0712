// Collective calls that look as if they were written for some ranks only.

#ifndef MPITIDY_LIB_ENGINE_HALVES_H
#define MPITIDY_LIB_ENGINE_HALVES_H

#include "lib/engine/Call.h"

namespace mpitidy::engine {

/// Whether a root broadcasts a local that its function has no other use for, as
/// a master does with a command for workers that wait elsewhere.
bool sendsCommand(const Call &Made);
/// Whether the call has only placeholders for what the root must give, or is
/// where workers wait for their next command.
bool isWorkersHalf(const Call &Made);
bool isAmongNeighbors(const mpi::Procedure &Called);

} // namespace mpitidy::engine

#endif
