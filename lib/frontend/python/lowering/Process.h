// The start and the end of MPI and of the program.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_PROCESS_H
#define MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_PROCESS_H

#include "lib/frontend/python/lowering/Lowering.h"

namespace mpitidy::frontend::python {

/// Calls `MPI_Init`.
void initializeMpi(Emitter &Emit);
/// Does what mpi4py does when the interpreter exits: it finalizes MPI unless
/// the program has.
void finalizeMpi(Environment &Env);
/// Ends the program with an exit status, or with an exception if `Status` is
/// null.
void stopProgram(Lowering &L, const Value *Status);

} // namespace mpitidy::frontend::python

#endif
