// The constants of `mpi4py.MPI`.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_MODELS_CONSTANTS_H
#define MPITIDY_LIB_FRONTEND_PYTHON_MODELS_CONSTANTS_H

#include "lib/frontend/python/values/Value.h"

namespace mpitidy::frontend::python {

/// `MPI.Name`, if it is a constant.
Maybe mpiMember(Emitter &Emit, StringRef Name);

} // namespace mpitidy::frontend::python

#endif
