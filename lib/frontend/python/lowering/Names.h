// Reading and binding variables.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_NAMES_H
#define MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_NAMES_H

#include "lib/frontend/python/lowering/Lowering.h"

namespace mpitidy::frontend::python {

/// The value of a name in the current scope.
Value lookUp(Lowering &L, StringRef Name);
/// Assigns to a name in the current scope.
void bindName(Lowering &L, StringRef Name, Value New);
/// Binds the name of a `def`, a class or an import.
void bindDefinition(Lowering &L, StringRef Name, Value New);
/// Steps over code as if it were a call out of view, which may bind its names.
Value skipCode(Lowering &L, const Tree &Part);

} // namespace mpitidy::frontend::python

#endif
