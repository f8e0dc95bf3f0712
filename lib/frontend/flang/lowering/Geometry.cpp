#include "lib/frontend/flang/lowering/Geometry.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace mpitidy::fortran {

using ir::Operator;

llvm::SmallVector<Axis, 3> Place::shape() const {
  return llvm::filter_to_vector<3>(
      Axes, [](const Axis &Each) { return !Each.IsDropped; });
}

Value ArrayGeometry::elementBytes(const Place &Of) {
  return Of.Length ? Of.Length : Make.integer(Layouts.stride(Of.Ty));
}

Value ArrayGeometry::countOf(const Axis &Along) {
  return Along.MayBeNegative
             ? Make.compute(Operator::Maximum, Along.Count, Make.integer(0))
             : Along.Count;
}

Value ArrayGeometry::elementCount(const Place &Of) {
  Value Count = Make.integer(1);
  for (const Axis &Each : Of.Axes)
    Count = Make.compute(Operator::Multiply, Count, countOf(Each));
  return Count;
}

Value ArrayGeometry::scalarCount(const Place &Of) {
  return Of.Length
             ? Make.compute(Operator::Multiply, elementCount(Of), Of.Length)
             : elementCount(Of);
}

void ArrayGeometry::forEachEnd(const Place &Of,
                               llvm::function_ref<void(Value, Value)> Visit) {
  if (Of.IsContiguous) {
    Visit(Of.Address, scalarCount(Of));
    return;
  }
  llvm::ArrayRef<Axis> Apart = Of.Axes;
  Value Count = Of.Length ? Of.Length : Make.integer(1);
  if (!Of.Length && !Apart.empty() &&
      ir::literalValue(Apart.front().Stride) == Layouts.stride(Of.Ty))
    Count = countOf(Apart.consume_front());
  Value Last = Of.Address;
  for (const Axis &Each : Apart) {
    if (Each.IsDropped)
      continue;
    Value HasAny = Make.compare(Operator::Greater, Each.Count, Make.integer(0));
    Count = Make.compute(Operator::Multiply, Count, HasAny);
    Last = Make.index(Last, Make.compute(Operator::Subtract, Each.Count, 1),
                      Each.Stride, Layouts.element(Of.Ty));
  }
  Visit(Of.Address, Count);
  Visit(Last, Count);
}

Value ArrayGeometry::elementAt(const Place &Vector, Value Skipped) {
  return Make.index(Vector.Address, Skipped, Vector.shape().front().Stride,
                    Layouts.element(Vector.Ty));
}

void ArrayGeometry::setStrides(Place &Made) {
  Value Stride = elementBytes(Made);
  for (Axis &Each : Made.Axes) {
    Each.Stride = Stride;
    Each.Extent = Each.Count;
    if (&Each != &Made.Axes.back())
      Stride = Make.compute(Operator::Multiply, Stride, Each.Count);
  }
}

Value ArrayGeometry::descriptorPart(Value Descriptor, std::int64_t Offset) {
  return Make.member(Descriptor, "", Offset, Types.Index);
}

void ArrayGeometry::fillDescriptor(Value Descriptor, const Place &With) {
  auto Set = [&](std::int64_t Offset, Value To) {
    Make.emit(Make.store(descriptorPart(Descriptor, Offset), To, Types.Index));
  };
  const ir::Type *Pointer = Types.pointerTo(Layouts.element(With.Ty));
  Make.emit(Make.store(Make.member(Descriptor, "", 0, Pointer), With.Address,
                       Pointer));
  if (With.Length)
    Set(descriptor::Length, With.Length);
  for (auto [Index, Each] : llvm::enumerate(With.shape())) {
    Set(descriptor::lower(Index), Each.Lower);
    Set(descriptor::count(Index), countOf(Each));
    Set(descriptor::stride(Index), Each.Stride);
  }
}

void ArrayGeometry::nullify(Value Descriptor, const Type &Of) {
  const ir::Type *Pointer = Types.pointerTo(Layouts.element(Of));
  Make.emit(Make.store(Make.member(Descriptor, "", 0, Pointer),
                       Make.integer(0, Pointer), Pointer));
}

Place ArrayGeometry::freeze(Place Moving) {
  Moving.Descriptor = nullptr;
  for (Value *Part : {&Moving.Address, &Moving.Root, &Moving.Length})
    if (*Part)
      *Part = Make.save(*Part);
  for (Axis &Each : Moving.Axes)
    for (Value *Part : {&Each.Lower, &Each.Count, &Each.Stride, &Each.Extent})
      *Part = Make.save(*Part);
  return Moving;
}

} // namespace mpitidy::fortran
