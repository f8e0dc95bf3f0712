// All the buffers of one MPI call, and how they depend on each other.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_MODELS_TRANSFERS_H
#define MPITIDY_LIB_FRONTEND_PYTHON_MODELS_TRANSFERS_H

#include "lib/frontend/python/lowering/Lowering.h"
#include "lib/frontend/python/tables/Methods.h"

namespace mpitidy::frontend::python {

/// Sets the operands for the buffers, with their counts and datatypes.
void describeTransfers(Lowering &L, const mpi::Procedure &Called,
                       Bindings &Given, const Value &Owner,
                       std::vector<Code> &Operands);
/// Sets the operands for the target of a one-sided call: a displacement, a
/// count and a datatype. The last two default to the origin's.
void describeTarget(Environment &Env, const mpi::Procedure &Called,
                    const Value &Target, std::vector<Code> &Operands);

} // namespace mpitidy::frontend::python

#endif
