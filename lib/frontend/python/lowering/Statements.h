// Statements other than loops.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_STATEMENTS_H
#define MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_STATEMENTS_H

#include "lib/frontend/python/lowering/Lowering.h"

namespace mpitidy::frontend::python {

/// Assigns to a name, an attribute, an item or a tuple of those.
void assignTarget(Lowering &L, const Tree &Target, const Value &New);
/// Does nothing on a path that has ended.
void lowerStatement(Lowering &L, const Tree &Statement);

} // namespace mpitidy::frontend::python

#endif
