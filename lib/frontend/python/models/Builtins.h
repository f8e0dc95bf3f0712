// Python's built-in functions, and the methods of its containers.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_MODELS_BUILTINS_H
#define MPITIDY_LIB_FRONTEND_PYTHON_MODELS_BUILTINS_H

#include "lib/frontend/python/lowering/Lowering.h"

namespace mpitidy::frontend::python {

/// `range` and `slice`.
Maybe makeRange(Environment &Env, Kind Is, ArrayRef<Value> Given);
/// `sum(Whole)`, if its items are known or are integers.
Maybe sumOf(Lowering &L, const Value &Whole);
/// Nothing if the function has no model for these arguments.
Maybe callBuiltin(Lowering &L, StringRef Name, const Arguments &Given);
/// A method of a list, a tuple or a dictionary.
Value callListMethod(Environment &Env, const Value &Whole, StringRef Name,
                     const Arguments &Given);

} // namespace mpitidy::frontend::python

#endif
