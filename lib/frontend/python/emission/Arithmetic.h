// Python's operators on integers, as IR.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_EMISSION_ARITHMETIC_H
#define MPITIDY_LIB_FRONTEND_PYTHON_EMISSION_ARITHMETIC_H

#include "lib/frontend/python/emission/Emitter.h"

namespace mpitidy::frontend::python {

/// `Op` is the name of a class of Python's `ast`. Returns null for an operator
/// whose result is not followed. `AreNatural` says that neither operand is
/// negative.
Code integerOperator(Emitter &Emit, StringRef Op, Code Left, Code Right,
                     bool AreNatural = false);
/// Nothing for `Is`, `In` and the operators that are no comparisons.
std::optional<Operator> comparisonNamed(StringRef Op);

} // namespace mpitidy::frontend::python

#endif
