// Models the queries about numbers and dtypes on which programs branch, or by
// which they size their buffers.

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
