// Lowers a loop again and again, until the types at its head stay the same.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_FIXEDPOINT_H
#define MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_FIXEDPOINT_H

#include "lib/frontend/python/lowering/Lowering.h"

namespace mpitidy::frontend::python {

/// Emits an IR loop, and leaves the environment as it is where the test fails.
/// `Step` may be null.
void lowerToFixedPoint(Lowering &L, const Tree &Whole,
                       function_ref<Code()> Test, function_ref<void()> Body,
                       Code Step, JumpTarget &Break);

} // namespace mpitidy::frontend::python

#endif
