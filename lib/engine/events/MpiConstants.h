// MPI's constants as values of a run.

#ifndef MPITIDY_LIB_ENGINE_EVENTS_MPICONSTANTS_H
#define MPITIDY_LIB_ENGINE_EVENTS_MPICONSTANTS_H

#include "lib/analysis/ModuleIndex.h"
#include "lib/engine/memory/Memory.h"

namespace mpitidy::engine {

/// The constant with this meaning, as the unit's library has it.
Value constantMeaning(Memory &Heap, const analysis::ModuleIndex &Unit,
                      mpi::Meaning Means, mpi::HandleKind Kind);

} // namespace mpitidy::engine

#endif
