// The attributes, methods and operators of arrays.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_MODELS_ARRAYMETHODS_H
#define MPITIDY_LIB_FRONTEND_PYTHON_MODELS_ARRAYMETHODS_H

#include "lib/frontend/python/lowering/Lowering.h"

namespace mpitidy::frontend::python {

/// `Array.Name`.
Value arrayAttribute(Environment &Env, const Value &Array, StringRef Name);
/// A method of a NumPy array, an `array.array` or bytes.
Value callArrayMethod(Lowering &L, const Value &Array, StringRef Name,
                      const Arguments &Given);
/// An operator or a comparison of which at least one operand is an array.
Value computeArray(Environment &Env, StringRef Op, const Value &Left,
                   const Value &Right);

} // namespace mpitidy::frontend::python

#endif
