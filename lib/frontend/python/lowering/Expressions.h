// Expressions, attributes and subscripts.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_EXPRESSIONS_H
#define MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_EXPRESSIONS_H

#include "lib/frontend/python/lowering/Lowering.h"

namespace mpitidy::frontend::python {

/// Emits the expression's effects, and returns what is known of its value.
Value evaluate(Lowering &L, const Tree &Expression);
/// Like `evaluate`, for an expression of which only the truth matters.
Code evaluateCondition(Lowering &L, const Tree &Expression);
/// `Owner.Name`.
Value getAttribute(Lowering &L, const Value &Owner, StringRef Name);
/// `Owner.Name = New`.
void setAttribute(Lowering &L, const Value &Owner, StringRef Name,
                  const Value &New);
/// `Whole[Index]`.
Value getSubscript(Lowering &L, const Value &Whole, const Value &Index);
/// `Whole[Index] = New`.
void setSubscript(Lowering &L, const Value &Whole, const Value &Index,
                  const Value &New);

} // namespace mpitidy::frontend::python

#endif
