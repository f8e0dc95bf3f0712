// The front end for Python programs that use mpi4py.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_FRONTEND_H
#define MPITIDY_LIB_FRONTEND_PYTHON_FRONTEND_H

#include "lib/frontend/Frontend.h"

#include "llvm/Support/Error.h"

namespace mpitidy::frontend {

/// `Interpreter` is a path, or a name to look for in `PATH`. It only parses.
llvm::Expected<std::unique_ptr<Frontend>>
openPython(llvm::StringRef Interpreter);

} // namespace mpitidy::frontend

#endif
