// Lowers MPI calls, with the arguments that the C binding has.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_LOWERING_MPICALLS_H
#define MPITIDY_LIB_FRONTEND_FLANG_LOWERING_MPICALLS_H

#include "lib/frontend/flang/lowering/Geometry.h"
#include "lib/mpi/Procedure.h"

namespace mpitidy::fortran {

struct Matched;

class MpiCallLowering : BodyPart {
public:
  using BodyPart::BodyPart;

  /// Also records a call that breaks the rules of its binding.
  Value lower(const Expr &Call);

private:
  Value argument(const Matched &Site, unsigned Index);
  Value textArgument(const mpi::Parameter &Formal, const Place &Given);
  void emitWithError(const Matched &Site, Value Call);

  bool HasReportedUndeclared = false;
};

} // namespace mpitidy::fortran

#endif
