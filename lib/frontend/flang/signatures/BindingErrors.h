// Finds where an MPI call departs from Fortran's form of its procedure.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_SIGNATURES_BINDINGERRORS_H
#define MPITIDY_LIB_FRONTEND_FLANG_SIGNATURES_BINDINGERRORS_H

#include "lib/frontend/flang/signatures/Signature.h"
#include "lib/frontend/flang/syntax/Spelling.h"
#include "lib/ir/Module.h"

namespace mpitidy::fortran {

/// Returns the first error in a call that `Caller` makes.
std::optional<ir::BindingError> findBindingError(const Matched &Site,
                                                 const Procedure &Caller,
                                                 const Spelling &Spell);

/// Finds an undeclared MPI constant that `In` reads other than as an argument.
std::optional<ir::BindingError> findUndeclaredRead(const Procedure &In,
                                                   const Spelling &Spell);

} // namespace mpitidy::fortran

#endif
