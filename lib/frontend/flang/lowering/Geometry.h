// Describes the memory of a designator, and computes with its counts and
// strides.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_LOWERING_GEOMETRY_H
#define MPITIDY_LIB_FRONTEND_FLANG_LOWERING_GEOMETRY_H

#include "lib/frontend/flang/lowering/Body.h"

namespace mpitidy::fortran {

/// One dimension of an array or of a section of it.
struct Axis {
  Value Lower = nullptr;
  Value Count = nullptr;
  /// The distance between elements, in bytes.
  Value Stride = nullptr;
  /// The count that the whole array has.
  Value Extent = nullptr;
  /// A scalar subscript has taken it out of the section's shape.
  bool IsDropped = false;
  /// The section may be empty, with a count below zero.
  bool MayBeNegative = false;
};

/// The memory that a designator stands for.
struct Place {
  /// The address of its first element; null if that is not known.
  Value Address = nullptr;
  /// Some address in the same object; null if even that is not known.
  Value Root = nullptr;
  /// The address of its descriptor, if it is the whole of something that has
  /// one.
  Value Descriptor = nullptr;
  Type Ty;
  /// The length of a string; null for any other type.
  Value Length = nullptr;
  /// Empty for a scalar.
  llvm::SmallVector<Axis, 3> Axes;
  /// In `a(:)%b(1)`, this holds the axes of `a(:)` until `b` has its
  /// subscripts.
  llvm::SmallVector<Axis, 0> OuterAxes;
  /// It has no gaps, whatever its bounds turn out to be.
  bool IsContiguous = true;

  [[nodiscard]] bool isNumber() const {
    return Axes.empty() && (Ty.isIntegral() || Ty.isFloating());
  }
  /// The axes that are not dropped.
  [[nodiscard]] llvm::SmallVector<Axis, 3> shape() const;
};

class ArrayGeometry : BodyPart {
public:
  using BodyPart::BodyPart;

  Value elementBytes(const Place &Of);
  /// The count of an axis, which is 0 for an empty section.
  Value countOf(const Axis &Along);
  Value elementCount(const Place &Of);
  /// Like `elementCount`, but a string counts its characters.
  Value scalarCount(const Place &Of);
  /// The address of the element that follows `Skipped` others in a vector.
  Value elementAt(const Place &Vector, Value Skipped);
  /// Visits an address and a count of scalars: once for an array without gaps,
  /// and for the first and the last contiguous run of any other.
  void forEachEnd(const Place &Of,
                  llvm::function_ref<void(Value, Value)> Visit);
  /// Gives `Made` the strides of an array without gaps.
  void setStrides(Place &Made);
  /// Returns a place that stays the same memory, whatever happens later to the
  /// variables that select it.
  Place freeze(Place Moving);

  /// The address of a part of a descriptor. `Offset` is from `descriptor`.
  Value descriptorPart(Value Descriptor, std::int64_t Offset);
  void fillDescriptor(Value Descriptor, const Place &With);
  void nullify(Value Descriptor, const Type &Of);
};

} // namespace mpitidy::fortran

#endif
