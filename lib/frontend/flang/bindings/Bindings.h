// The names that MPI's Fortran bindings declare.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_BINDINGS_BINDINGS_H
#define MPITIDY_LIB_FRONTEND_FLANG_BINDINGS_BINDINGS_H

#include "lib/mpi/Procedure.h"

namespace mpitidy::fortran {

/// MPICH's; Open MPI's is 6.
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

/// Those of the MPI model, and those that it has no need to know.
llvm::ArrayRef<NamedConstant> namedConstants();

// These take a name in lower case, and give null if MPI has no such thing.
const NamedConstant *findNamedConstant(llvm::StringRef Name);
const mpi::Procedure *findFortranProcedure(llvm::StringRef Name);

/// The constants that `Name`, in any case, is nearest to a misspelling of.
std::vector<llvm::StringRef> findLookalikes(llvm::StringRef Name);

/// Whether the constant that MPI spells so is of the form `Variable`.
bool isAddressConstant(llvm::StringRef Name);

/// The type that `mpi_f08` has for such handles: `MPI_Comm`.
llvm::StringRef handleTypeName(mpi::HandleKind Kind);

} // namespace mpitidy::fortran

#endif
