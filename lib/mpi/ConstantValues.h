// The values of MPI's integer constants, for front ends that read no `mpi.h`.
//
// Where the standard lets a library choose a value, it is MPICH's.

#ifndef MPITIDY_LIB_MPI_CONSTANTVALUES_H
#define MPITIDY_LIB_MPI_CONSTANTVALUES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>

namespace mpitidy::mpi {

struct ConstantValue {
  llvm::StringRef Name;
  std::int64_t Value = 0;
};

/// Includes constants that `constants()` lacks because no check needs them.
llvm::ArrayRef<ConstantValue> constantValues();

/// Returns nothing for a handle, an address, a limit or an unknown name.
std::optional<std::int64_t> findConstantValue(llvm::StringRef Name);

} // namespace mpitidy::mpi

#endif
