// The predefined datatypes on targets other than 64-bit Linux.

#ifndef MPITIDY_LIB_MPI_TARGET_H
#define MPITIDY_LIB_MPI_TARGET_H

#include "lib/ir/Module.h"
#include "lib/mpi/Constant.h"

namespace mpitidy::mpi {

// Both give one address for one name and layout, and it is never freed.

/// The datatype with the size and alignment of `Own`, the type that it stands
/// for. It stays as it is if `Own` has no known alignment.
const Constant &laidOutAs(const Constant &Datatype, const ir::Type &Own);
const Constant &laidOutAs(Constant &&, const ir::Type &) = delete;

/// The constant as the target of `Unit` has it.
const Constant &onTarget(const Constant &Named, const ir::Module &Unit);
const Constant &onTarget(Constant &&, const ir::Module &) = delete;

} // namespace mpitidy::mpi

#endif
