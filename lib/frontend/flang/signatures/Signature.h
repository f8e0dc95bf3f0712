// Matches a call with the Fortran form of an MPI procedure.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_SIGNATURES_SIGNATURE_H
#define MPITIDY_LIB_FRONTEND_FLANG_SIGNATURES_SIGNATURE_H

#include "lib/frontend/flang/source/Tree.h"
#include "lib/mpi/Procedure.h"

namespace mpitidy::fortran {

struct Matched {
  const Expr *Call = nullptr;
  const mpi::Procedure *Called = nullptr;
  /// For each parameter of the C binding; null for one that Fortran lacks.
  std::vector<const Expr *> Actuals;
  /// Null if there is none.
  const Expr *Error = nullptr;
  /// How many arguments Fortran's form has, with the error code.
  unsigned Wanted = 0;
  bool TakesError = false;
  /// Each parameter but the error code has an argument, and none is left over.
  bool IsComplete = false;
};

Matched matchArguments(const Expr &Call);

/// Whether Fortran's form of the procedure has this parameter.
bool isInFortran(const mpi::Procedure &Called, const mpi::Parameter &Formal);

/// The constant that gives the kind of a wide integer parameter; empty for a
/// default integer; nothing for a parameter of any other type.
std::optional<llvm::StringRef> integerKindOf(const mpi::Procedure &Called,
                                             const mpi::Parameter &Formal);

/// Whether the procedure that replaces a retired one takes the same arguments.
bool canRename(const mpi::Procedure &Called);

} // namespace mpitidy::fortran

#endif
