// The functions of Python's standard library.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_MODELS_STANDARD_H
#define MPITIDY_LIB_FRONTEND_PYTHON_MODELS_STANDARD_H

#include "lib/frontend/python/lowering/Lowering.h"

namespace mpitidy::frontend::python {

/// `Name` includes the module. Nothing if the function has no model for these
/// arguments.
Maybe callStandard(Lowering &L, StringRef Name, const Arguments &Given);

} // namespace mpitidy::frontend::python

#endif
