// Evaluates the arguments of a call, and finds what it calls.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_CALLS_H
#define MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_CALLS_H

#include "lib/frontend/python/lowering/Lowering.h"

namespace mpitidy::frontend::python {

/// Calls a method such as `__enter__`, as Python's syntax does.
Value callSpecial(Lowering &L, const Value &Owner, StringRef Name,
                  const Arguments &Given);
/// Lowers a `Form::Call`.
Value evaluateCall(Lowering &L, const Tree &Call);

} // namespace mpitidy::frontend::python

#endif
