// Forgets what a loop may store, without running it.

#ifndef MPITIDY_LIB_ENGINE_INTERPRETER_LOOPCHANGES_H
#define MPITIDY_LIB_ENGINE_INTERPRETER_LOOPCHANGES_H

#include "lib/analysis/ComputeLoops.h"
#include "lib/engine/interpreter/Variables.h"

namespace mpitidy::engine {

void forgetChanges(Memory &Heap, Variables &Vars,
                   const analysis::ComputeLoops::Changes &Changed);

} // namespace mpitidy::engine

#endif
