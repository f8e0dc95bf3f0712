// Finds the module that a name comes from under `from … import *`.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_NAMES_WILDCARDS_H
#define MPITIDY_LIB_FRONTEND_PYTHON_NAMES_WILDCARDS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace mpitidy::frontend::python {

/// Whether the module certainly has the name. Only modelled names are known.
bool exports(llvm::StringRef Module, llvm::StringRef Name);

/// The last of the modules that has the name. Empty if there is none, or if one
/// whose names are not known may have replaced it.
llvm::StringRef findExporter(llvm::ArrayRef<llvm::StringRef> Modules,
                             llvm::StringRef Name);

} // namespace mpitidy::frontend::python

#endif
