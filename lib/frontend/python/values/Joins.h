// Branches, and the joins of their paths.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_VALUES_JOINS_H
#define MPITIDY_LIB_FRONTEND_PYTHON_VALUES_JOINS_H

#include "lib/frontend/python/values/Environment.h"

namespace mpitidy::frontend::python {

/// Makes the environment stand for all of the paths, and assigns the phis at
/// their ends.
void joinPaths(Environment &Env, std::vector<Edge> Paths);
/// Lowers `Then() if Test else Else()`. Of a literal test, only one arm is
/// lowered.
Value branch(Environment &Env, Code Test, function_ref<Value()> Then,
             function_ref<Value()> Else);
/// Lowers the condition `Left and Right()`, or `Left or Right()`.
Code shortCircuit(Environment &Env, Code Left, bool IsAnd,
                  function_ref<Code()> Right);

} // namespace mpitidy::frontend::python

#endif
