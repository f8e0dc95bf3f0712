// Lowers what changes the descriptor of an allocatable or a pointer.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_LOWERING_ALLOCATIONS_H
#define MPITIDY_LIB_FRONTEND_FLANG_LOWERING_ALLOCATIONS_H

#include "lib/frontend/flang/lowering/Geometry.h"

namespace mpitidy::fortran {

class AllocationLowering : BodyPart {
public:
  using BodyPart::BodyPart;

  void allocate(const Stmt &Next);
  void deallocate(const Place &Freed);
  /// Gives an allocatable the shape and the length of what is assigned to it.
  void reallocate(const Expr &Target, const Expr &Source);
  void assignPointer(const Stmt &Next);

private:
  void allocate(Value Descriptor, Place Shaped);
  void reallocateUnknown(const Expr &Target, const Expr &Source);
  Value lengthOf(const Expr &Text);
};

} // namespace mpitidy::fortran

#endif
