// Lowers designators: components, subscripts, sections and substrings.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_LOWERING_PLACES_H
#define MPITIDY_LIB_FRONTEND_FLANG_LOWERING_PLACES_H

#include "lib/frontend/flang/lowering/Geometry.h"

namespace mpitidy::fortran {

class PlaceLowering : BodyPart {
public:
  using BodyPart::BodyPart;

  Place place(const Expr &Designator);

private:
  Place component(const Expr &Designator);
  Place subscript(const Expr &Designator);
  Axis section(const Axis &Whole, const Expr &Triplet, Value First);
  Place substring(const Expr &Designator);
};

} // namespace mpitidy::fortran

#endif
