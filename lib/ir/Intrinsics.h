// The names of builtins that mean more than their kind says.

#ifndef MPITIDY_LIB_IR_INTRINSICS_H
#define MPITIDY_LIB_IR_INTRINSICS_H

#include "llvm/ADT/StringRef.h"

namespace mpitidy::ir {

/// A `Pure` of an unknown that yields the time, or an `Overwrite` that writes
/// it.
constexpr llvm::StringLiteral ReadsClock = "<clock>";

/// A `Pure` of two strings that yields their order, and 0 if they are equal.
constexpr llvm::StringLiteral ComparesStrings = "strcmp";

/// An `Abort` or an `Exit` after which the process finalizes MPI, and so waits
/// for the other ranks: mpi4py does that when an exception is not caught.
constexpr llvm::StringLiteral FinalizesAtExit = "<finalize at exit>";

/// A `Forget` of a new array, whose elements have no values yet.
constexpr llvm::StringLiteral LeavesUnset = "<unset>";

/// A `Read` of a result's buffer, for an operation that fails on `None`.
constexpr llvm::StringLiteral NeedsObject = "<object>";

} // namespace mpitidy::ir

#endif
