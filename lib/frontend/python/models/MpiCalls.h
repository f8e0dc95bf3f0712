// mpi4py's methods, properties and functions.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_MODELS_MPICALLS_H
#define MPITIDY_LIB_FRONTEND_PYTHON_MODELS_MPICALLS_H

#include "lib/frontend/python/lowering/Lowering.h"

namespace mpitidy::frontend::python {

/// An attribute of an `MPI.Status`, or what its `Get_` method returns.
Value statusField(Environment &Env, const Value &Status, StringRef Name,
                  const Value *Datatype = nullptr);
/// Nothing unless `Owner` is taken for an object of MPI's, and the method has a
/// model.
Maybe callMpiMethod(Lowering &L, const Value &Owner, StringRef Name,
                    Arguments Given);
/// A property such as `comm.rank`; nothing for other attributes.
Maybe mpiProperty(Lowering &L, const Value &Owner, StringRef Name);
/// `Name` is without `mpi4py.MPI.`.
Value callMpiFunction(Lowering &L, StringRef Name, const Arguments &Given);

} // namespace mpitidy::frontend::python

#endif
