// Matches a call with the Fortran form of an MPI procedure.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_SIGNATURES_SIGNATURE_H
#define MPITIDY_LIB_FRONTEND_FLANG_SIGNATURES_SIGNATURE_H

#include "lib/frontend/flang/source/Tree.h"
#include "lib/mpi/Procedure.h"

namespace mpitidy::fortran {

struct Matched {
  const Expr *Call = nullptr;
  const mpi::Procedure *Called = nullptr;
  /// The argument for each parameter of the C binding, or null if it has none.
  std::vector<const Expr *> Actuals;
  /// The argument for the error code, or null.
  const Expr *Error = nullptr;
  /// How many arguments Fortran's form has, with the error code.
  unsigned Wanted = 0;
  bool TakesError = false;
  /// Each parameter but the error code has an argument, and none is left over.
  bool IsComplete = false;
};

Matched matchArguments(const Expr &Call);

/// Returns the constant that gives the kind of a wide integer parameter, an
/// empty string for a default integer, and nothing for a parameter of another
/// type.
std::optional<llvm::StringRef> integerKindOf(const mpi::Procedure &Called,
                                             const mpi::Parameter &Formal);

/// Whether the procedure that replaces a retired one takes the same arguments.
bool canRename(const mpi::Procedure &Called);

} // namespace mpitidy::fortran

#endif
