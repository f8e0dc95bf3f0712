// NumPy's functions.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_MODELS_NUMPY_H
#define MPITIDY_LIB_FRONTEND_PYTHON_MODELS_NUMPY_H

#include "lib/frontend/python/lowering/Lowering.h"

namespace mpitidy::frontend::python {

/// The order that an `order` argument names. `Given` is null if it is left out.
View::Order orderOf(const Value *Given, View::Order Default);
/// A new array with the elements of `From`. `Named` is the `dtype` argument, or
/// null.
Value convertToArray(Environment &Env, const Value &From, const Value *Named,
                     View::Order Layout);
/// `cumsum`, which widens small integers.
Maybe cumulativeSum(Environment &Env, const Value &From, const Value *Named);
/// `Name` is without `numpy.`. Nothing if the function has no model for these
/// arguments.
Maybe callNumPy(Lowering &L, StringRef Name, const Arguments &Given);

} // namespace mpitidy::frontend::python

#endif
