// Arithmetic and comparisons, by the kinds of their operands.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_OPERATORS_H
#define MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_OPERATORS_H

#include "lib/frontend/python/lowering/Lowering.h"

namespace mpitidy::frontend::python {

/// `Op` is the name of a class of Python's `ast`, such as `Add`.
Value binaryOperator(Lowering &L, StringRef Op, const Value &Left,
                     const Value &Right);
Value unaryOperator(Lowering &L, StringRef Op, const Value &Operand);
/// The comparisons of `a < b < c` from `Link` on, where `Left` is the operand
/// before that.
Value compareChain(Lowering &L, const Tree &Chain, const Value &Left,
                   std::size_t Link);

} // namespace mpitidy::frontend::python

#endif
