// The names that `from … import *` takes from a library.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_NAMES_WILDCARDS_H
#define MPITIDY_LIB_FRONTEND_PYTHON_NAMES_WILDCARDS_H

#include "llvm/ADT/StringRef.h"

namespace mpitidy::frontend::python {

/// Whether the module certainly has the name. Only modelled names are known.
bool exports(llvm::StringRef Module, llvm::StringRef Name);

/// Whether the names of the module are not known, and may include this one.
bool mayExport(llvm::StringRef Module, llvm::StringRef Name);

} // namespace mpitidy::frontend::python

#endif
