// Lowers a method of `Methods.def` to a call of the C binding.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_MODELS_INVOCATION_H
#define MPITIDY_LIB_FRONTEND_PYTHON_MODELS_INVOCATION_H

#include "lib/frontend/python/lowering/Lowering.h"
#include "lib/frontend/python/tables/Methods.h"

namespace mpitidy::frontend::python {

/// Names the arguments as the C binding does, and adds the defaults. Nothing if
/// they do not fit the method.
std::optional<Bindings> bindArguments(Emitter &Emit, const Method &Called,
                                      const Arguments &Given);
/// `Given` is null if the argument is left out.
Code statusOperand(Environment &Env, const Value *Given, bool AreSeveral);
/// Emits the call, and returns what mpi4py makes of its outputs.
Value invokeMpi(Lowering &L, const Method &Called, const Value &Owner,
                Bindings Given);

} // namespace mpitidy::frontend::python

#endif
