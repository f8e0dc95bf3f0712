// The methods of mpi4py's classes, and the MPI procedures that they call.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_TABLES_METHODS_H
#define MPITIDY_LIB_FRONTEND_PYTHON_TABLES_METHODS_H

#include "lib/mpi/Procedure.h"

namespace mpitidy::frontend::python {

struct Method {
  struct Parameter {
    llvm::StringRef Name;
    /// The parameter of the C binding that it becomes.
    llvm::StringRef Becomes;
    /// A number, `None` or a constant of `MPI`; empty if there is none.
    llvm::StringRef Default;
  };

  mpi::HandleKind Of = mpi::HandleKind::None;
  const mpi::Procedure *Calls = nullptr;
  std::vector<Parameter> Parameters;
};

/// Null for a method that is not modelled, or that pickles.
const Method *findMethod(mpi::HandleKind Of, llvm::StringRef Name);
/// The method whose job a lower-case one does for pickled objects, or null.
const Method *findPickling(mpi::HandleKind Of, llvm::StringRef Name);
/// Whether any class has a modelled method or property of that name.
bool isMethodName(llvm::StringRef Name);
/// `Commit` for `MPI_Type_commit`.
std::string methodName(llvm::StringRef Procedure);
/// The kind of handle that a class of `MPI` wraps.
mpi::HandleKind kindOfClass(llvm::StringRef Name);

} // namespace mpitidy::frontend::python

#endif
