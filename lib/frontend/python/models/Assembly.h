// NumPy's functions that join, repeat and split arrays.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_MODELS_ASSEMBLY_H
#define MPITIDY_LIB_FRONTEND_PYTHON_MODELS_ASSEMBLY_H

#include "lib/frontend/python/values/Environment.h"

namespace mpitidy::frontend::python {

/// Nothing for any other function, or if the arguments have no model.
Maybe assemble(Environment &Env, StringRef Name, const Arguments &Given);

} // namespace mpitidy::frontend::python

#endif
