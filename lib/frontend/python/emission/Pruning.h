// Takes out of a draft what the engine would only spend time on.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_EMISSION_PRUNING_H
#define MPITIDY_LIB_FRONTEND_PYTHON_EMISSION_PRUNING_H

#include "lib/ir/Module.h"

namespace mpitidy::frontend::python {

/// Drops the stores to temporaries that nothing reads, and the branches and
/// loops that are then empty, in `Root` and in the closures that it calls.
void prune(const ir::Function &Root);

} // namespace mpitidy::frontend::python

#endif
