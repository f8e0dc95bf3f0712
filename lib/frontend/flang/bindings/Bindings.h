// The names that MPI's Fortran bindings declare.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_BINDINGS_BINDINGS_H
#define MPITIDY_LIB_FRONTEND_FLANG_BINDINGS_BINDINGS_H

#include "lib/mpi/Procedure.h"

namespace mpitidy::fortran {

/// The length of a status array in MPICH. In Open MPI it is 6.
constexpr std::int64_t StatusSize = 5;

struct NamedConstant {
  enum class Form : std::uint8_t {
    Integer,
    /// Whether it is true depends on the library.
    Logical,
    /// Only its address means anything: `MPI_IN_PLACE`.
    Variable,
    Procedure,
  };

  llvm::StringRef Name;
  std::int64_t Value = 0;
  Form Is = Form::Integer;
  mpi::HandleKind Handle = mpi::HandleKind::None;
};

/// Returns every constant that the bindings declare.
llvm::ArrayRef<NamedConstant> namedConstants();

// These take a name in lower case, and give null if MPI has no such thing.
const NamedConstant *findNamedConstant(llvm::StringRef Name);
const mpi::Procedure *findFortranProcedure(llvm::StringRef Name);

/// Returns the constants that `Name` may be a misspelling of, ignoring case.
std::vector<llvm::StringRef> findLookalikes(llvm::StringRef Name);

/// Whether the constant, which must exist, has the form `Variable`.
bool isAddressConstant(llvm::StringRef Name);

} // namespace mpitidy::fortran

#endif
