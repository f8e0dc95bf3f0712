// The integers that stand for values in the IR, and the tests on them.
//
// A value's token is its number if it is an integer or a handle. Any other
// token serves only to tell values apart, and to show what they come from.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_VALUES_TOKENS_H
#define MPITIDY_LIB_FRONTEND_PYTHON_VALUES_TOKENS_H

#include "lib/frontend/python/values/Environment.h"

namespace mpitidy::frontend::python {

/// Stands for the `__name__` of a module that is imported.
constexpr llvm::StringLiteral NotMain = "<not __main__>";

/// The token of any value. It is unknown if the value has no number.
Code tokenOf(Emitter &Emit, const Value &Of);
/// The token of what is computed from these values alone. The engine knows
/// nothing of it.
Code tokenFrom(Emitter &Emit, ArrayRef<Value> Operands);
/// A real that is the time.
Value readClock(Emitter &Emit);
/// The token of `len(Of)` or `Of.size` for an unknown value, as `Query` says.
Code measure(Environment &Env, StringRef Query, const Value &Of);
/// A token for an MPI call, marked with the expression that a fix may replace.
Code operandFor(Emitter &Emit, const Value &Given, const ir::Type *Ty);
/// `Of is None`.
Code isNone(Emitter &Emit, const Value &Of);
/// Records that only the root gets the result, which arrives in `Buffer`.
void noteRootResult(Environment &Env, const Value &Result, Code Buffer);
/// The program does something with the value that `None` does not allow.
void requireObject(Environment &Env, const Value &Used);
/// Nonzero where `bool(Of)` is true.
Code truthOf(Environment &Env, const Value &Of);
/// `Left == Right`, for values other than arrays.
Code areEqual(Environment &Env, const Value &Left, const Value &Right);

} // namespace mpitidy::frontend::python

#endif
