// The project's own functions and classes, as values.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_DEFINITIONS_H
#define MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_DEFINITIONS_H

#include "lib/frontend/python/lowering/Lowering.h"

namespace mpitidy::frontend::python {

/// Whether the expression yields an equal value whenever the module's scope
/// evaluates it.
bool isRepeatable(NameTable &Text, const Tree &Expression);
/// The value of a default or of a class attribute. It is known only if
/// evaluating it here gives the same as at the definition.
Value evaluateAtDefinition(Lowering &L, const Tree &Expression,
                           const Value &Defined);
/// The value of a `def`, a lambda or a class. It is unknown if a decorator or a
/// base may change what it does.
Value define(Lowering &L, const Tree &Definition);
/// Looks for a member in a class and its bases. A method is bound to `Self`:
/// its `Items` are its object and its class.
Maybe findInClass(Lowering &L, const Value &Class, StringRef Name,
                  const Value &Self);

} // namespace mpitidy::frontend::python

#endif
