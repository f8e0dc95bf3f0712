// mpi4py's lower-case methods. Each becomes its capitalised twin, on buffers
// that hold the tokens of the objects, so that numbers arrive as they were
// sent.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_MODELS_PICKLES_H
#define MPITIDY_LIB_FRONTEND_PYTHON_MODELS_PICKLES_H

#include "lib/frontend/python/lowering/Lowering.h"
#include "lib/frontend/python/tables/Methods.h"

namespace mpitidy::frontend::python {

/// `Called` is the capitalised method. Nothing if the arguments do not fit.
Maybe callPickling(Lowering &L, const Method &Called, const Value &Owner,
                   const Arguments &Given);

} // namespace mpitidy::frontend::python

#endif
