// Lowers designators: components, subscripts, sections and substrings.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_LOWERING_PLACES_H
#define MPITIDY_LIB_FRONTEND_FLANG_LOWERING_PLACES_H

#include "lib/frontend/flang/lowering/Geometry.h"

namespace mpitidy::fortran {

/// Whether the root of a place only tells which component it is. The linker
/// needs to know of writes even to such a place.
bool isInUnknownRecord(const ir::Node &Root);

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
