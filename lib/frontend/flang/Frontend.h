// The entry of the module that reads Fortran.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_FRONTEND_H
#define MPITIDY_LIB_FRONTEND_FLANG_FRONTEND_H

#include "lib/frontend/Frontend.h"

#include "llvm/ADT/ArrayRef.h"

/// The caller owns the result. `Project` is where modules are looked for, and
/// `Bindings` is the folder of our `mpif.h`. Flags are those of `Dialect`.
extern "C" mpitidy::frontend::Frontend *
mpitidyOpenFortran(const std::vector<mpitidy::frontend::Source> &Project,
                   const char *Bindings);

#endif
