// Which predefined operations apply to which predefined datatypes.

#ifndef MPITIDY_LIB_MPI_REDUCTION_H
#define MPITIDY_LIB_MPI_REDUCTION_H

#include "lib/mpi/Constant.h"

namespace mpitidy::mpi {

/// Whether the standard defines `Op` on `Datatype`.
bool isReductionDefined(const Constant &Op, const Constant &Datatype);

/// Whether both MPICH and Open MPI carry out a reduction that the standard does
/// not define.
bool isReductionTolerated(const Constant &Op, const Constant &Datatype);

/// The operation that does for `Datatype` what `Op` does for numbers, or null:
/// the maximum of truth values is their disjunction.
const Constant *counterpartOf(const Constant &Op, const Constant &Datatype);

/// Whether it is `MPI_REPLACE` or `MPI_NO_OP`, which no collective takes.
bool isOneSidedOnly(const Constant &Op);

} // namespace mpitidy::mpi

#endif
