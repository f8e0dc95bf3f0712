// Lowers array expressions and constructors. Only vectors of integers have
// values.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_LOWERING_ARRAYS_H
#define MPITIDY_LIB_FRONTEND_FLANG_LOWERING_ARRAYS_H

#include "lib/frontend/flang/lowering/Geometry.h"

#include <functional>

namespace mpitidy::fortran {

/// Gives an element of a vector, by its distance from the first.
using Elements = std::function<Value(Value)>;

/// Whether the engine can have the values of this scalar or vector.
bool isElementwise(const Expr &Source);

class ArrayLowering : BodyPart {
public:
  using BodyPart::BodyPart;

  /// The counts of an array expression; empty if they are not known.
  llvm::SmallVector<Value, 3> countsOf(const Expr &Source);
  /// `Source` must be elementwise.
  Elements elementsOf(const Expr &Source);
  /// Stores the items of an array constructor in `Target`.
  void construct(const Place &Target, const Expr &Constructor);
  /// The memory of a designator, or a copy of the value of any other
  /// expression.
  Place materialize(const Expr &Source);

private:
  Value constructorCount(const Expr &Constructor);
  Place unknownResult(const Expr &Source);
};

} // namespace mpitidy::fortran

#endif
