// Imports, and the members of the project's modules.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_IMPORTS_H
#define MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_IMPORTS_H

#include "lib/frontend/python/lowering/Lowering.h"

namespace mpitidy::frontend::python {

/// Lowers a `Form::Import`.
void lowerImport(Lowering &L, const Tree &Import);
/// The value that importing a dotted path yields, if that names a library.
Value importLibrary(Lowering &L, StringRef Path);
/// The value that an import of the current module has yielded at an earlier
/// time, which is not lowered.
Value importedEarlier(Lowering &L, StringRef Path);
/// The value that a name has from `from … import *` in the current module.
Maybe importedByWildcard(Lowering &L, StringRef Name);
/// The value that a variable or a submodule of a module has here.
Value moduleMember(Lowering &L, Program::Global Member);

} // namespace mpitidy::frontend::python

#endif
