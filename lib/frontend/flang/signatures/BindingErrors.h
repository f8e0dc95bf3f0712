// Finds where an MPI call departs from Fortran's form of its procedure.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_SIGNATURES_BINDINGERRORS_H
#define MPITIDY_LIB_FRONTEND_FLANG_SIGNATURES_BINDINGERRORS_H

#include "lib/frontend/flang/signatures/Signature.h"
#include "lib/frontend/flang/syntax/Spelling.h"
#include "lib/ir/Module.h"

namespace mpitidy::fortran {

/// The first thing that is wrong with a call in `Caller`.
std::optional<ir::BindingError> findBindingError(const Matched &Site,
                                                 const Procedure &Caller,
                                                 const Spelling &Spell);

/// A constant that `In` lacks, and reads other than as an argument.
std::optional<ir::BindingError> findUndeclaredRead(const Procedure &In,
                                                   const Spelling &Spell);

} // namespace mpitidy::fortran

#endif
