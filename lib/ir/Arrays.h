// The names of the builtins that the model of strided arrays needs: Kokkos's
// views, Eigen's matrices and `mdspan`.

#ifndef MPITIDY_LIB_IR_ARRAYS_H
#define MPITIDY_LIB_IR_ARRAYS_H

#include "llvm/ADT/StringRef.h"

namespace mpitidy::ir {

/// A `Pack` that never copies: it yields the first element, whatever gaps the
/// view has. In the place of each extent it has a value that `SkipsElements`
/// may have marked.
constexpr llvm::StringLiteral ViewsInPlace = "<in place>";

/// A `Pure` of the dimensions of such a `Pack`, after the size of an element.
/// It yields 1 if the view has no gaps and 0 if it has some.
constexpr llvm::StringLiteral HasNoGaps = "<has no gaps>";

/// A `Pure` that yields its first operand. It marks that as belonging to a
/// dimension which steps over another, of which the view takes one element
/// only. Given a second operand, it only passes on the mark that this has.
constexpr llvm::StringLiteral SkipsElements = "<skips elements>";

/// A `Pure` that yields 1 if its operand is certainly not 0, and otherwise 0.
constexpr llvm::StringLiteral IsCertain = "<is certain>";

/// A `Pure` of two pointers. It yields 1 if the first certainly leads to an
/// allocation to which memory holds just one pointer, and the second does not.
constexpr llvm::StringLiteral IsLastOwner = "<is last owner>";

} // namespace mpitidy::ir

#endif
