// The models of the libraries, as the lowering sees them.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_MODELS_LIBRARY_H
#define MPITIDY_LIB_FRONTEND_PYTHON_MODELS_LIBRARY_H

#include "lib/frontend/python/lowering/Models.h"

namespace mpitidy::frontend::python {

const Models &libraryModels();

} // namespace mpitidy::frontend::python

#endif
