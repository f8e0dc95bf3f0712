// The roots of a file: its script, its import, and each function alone.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_ROOTS_H
#define MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_ROOTS_H

#include "lib/frontend/python/lowering/Models.h"

namespace mpitidy::frontend::python {

/// Lowers every root of the file into one module.
std::unique_ptr<ir::Module> lowerUnit(Program &Whole, SourceText &Source,
                                      const Models &Library);

} // namespace mpitidy::frontend::python

#endif
