// Finds where program units begin and end in text that does not parse.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_SOURCE_PROGRAMUNITS_H
#define MPITIDY_LIB_FRONTEND_FLANG_SOURCE_PROGRAMUNITS_H

#include "llvm/ADT/StringRef.h"

namespace mpitidy::fortran {

/// The module procedure around `At`, or else the program unit. An internal
/// procedure is part of its host, whose variables it may change.
llvm::StringRef unitAround(llvm::StringRef Cooked, const char *At);

} // namespace mpitidy::fortran

#endif
