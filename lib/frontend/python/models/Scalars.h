// What libraries say about numbers and dtypes, where programs branch on it or
// size their buffers by it.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_MODELS_SCALARS_H
#define MPITIDY_LIB_FRONTEND_PYTHON_MODELS_SCALARS_H

#include "lib/frontend/python/values/Environment.h"

namespace mpitidy::frontend::python {

/// The integer that a literal such as `1e6` is; nothing for other values.
Maybe wholeNumber(Emitter &Emit, const Value &Real);
/// A call of a dtype on a number, such as `np.int32(n)`.
Maybe makeScalar(Emitter &Emit, const Dtype &Type, const Value &From);
/// The functions of `math` and NumPy that yield one real, or one for each
/// element.
Maybe computeReal(Emitter &Emit, StringRef Name, const Value &From);
/// An attribute of a dtype, such as `itemsize`.
Maybe describeDtype(Environment &Env, const Dtype &Type, StringRef Name);
/// NumPy's `iscomplexobj`, `isrealobj` and `issubdtype`.
Maybe testDtype(Environment &Env, StringRef Name, ArrayRef<Value> Given);

} // namespace mpitidy::frontend::python

#endif
