// Components, subscripts, sections and descriptors.

#include "lib/frontend/flang/lowering/Body.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace mpitidy::fortran {

using ir::Builtin;
using ir::Operator;

llvm::SmallVector<Axis, 3> Place::shape() const {
  return llvm::filter_to_vector<3>(
      Axes, [](const Axis &Each) { return !Each.IsDropped; });
}

Place Body::place(const Expr &Designator) {
  llvm::SaveAndRestore Here(Make.Here,
                            Designator.Where ? Designator.Where : Make.Here);
  switch (Designator.Kind) {
  case ExprKind::Variable:
    return placeOf(*Designator.Var);
  case ExprKind::Component:
    return component(Designator);
  case ExprKind::Subscript:
    return subscript(Designator);
  case ExprKind::Substring:
    return substring(Designator);
  default:
    break;
  }
  Place Made{.Ty = Designator.Ty};
  for (const Expr *Each : Designator.Operands) {
    if (Each && Each == Designator.Operands.front() && Each->isDesignator())
      Made.Root = place(*Each).Root;
    else if (Each)
      touch(*Each);
  }
  return Made;
}

Place Body::component(const Expr &Designator) {
  Place Around = place(Designator.operand(0));
  const Entity &Part = *Designator.Var;
  if (!Around.Address || Part.Kept == Storage::Unknown) {
    // What a pointer leads to is not part of the record.
    bool IsInside = !Part.hasDescriptor() && Part.Kept != Storage::Unknown;
    if (Around.Root && !IsInside)
      emit(Make.unknown(Around.Root->Ty, {Around.Root}));
    return {.Root = IsInside ? Around.Root : nullptr, .Ty = Part.Ty};
  }
  Place Made = placeAt(Make.member(Around.Address, Part.Name,
                                   Shapes.offsetOf(Part), Shapes.storage(Part)),
                       Part);
  if (Around.Axes.empty())
    return Made;
  if (Made.Axes.empty()) {
    Made.Axes = Around.Axes;
    Made.IsContiguous = false;
  } else {
    Made.OuterAxes.assign(Around.Axes.begin(), Around.Axes.end());
  }
  return Made;
}

static bool isWholeRange(const Expr &Subscript) {
  return Subscript.is(ExprKind::Triplet) &&
         llvm::count(Subscript.Operands, nullptr) == 3;
}

static bool hasUnitStep(const Expr &Triplet) {
  return !Triplet.Operands[2] || Triplet.operand(2).Folded == 1;
}

/// Whether the subscripts leave no gaps in an array that has none.
static bool keepsContiguity(llvm::ArrayRef<const Expr *> Subscripts) {
  Subscripts = Subscripts.drop_while(
      [](const Expr *Each) { return isWholeRange(*Each); });
  if (!Subscripts.empty() && Subscripts.front()->is(ExprKind::Triplet) &&
      hasUnitStep(*Subscripts.front()))
    Subscripts = Subscripts.drop_front();
  return llvm::none_of(Subscripts,
                       [](const Expr *Each) { return Each->Rank > 0; });
}

Axis Body::section(const Axis &Whole, const Expr &Triplet, Value First) {
  Axis Made = Whole;
  Made.Lower = Make.integer(1);
  if (isWholeRange(Triplet))
    return Made;
  Value Last =
      Triplet.Operands[1]
          ? value(Triplet.operand(1))
          : Make.compute(Operator::Add, Whole.Count,
                         Make.compute(Operator::Subtract, Whole.Lower, 1));
  Value Step =
      Triplet.Operands[2] ? value(Triplet.operand(2)) : Make.integer(1);
  Made.Count =
      Make.compute(Operator::Divide,
                   Make.compute(Operator::Subtract, Last,
                                Make.compute(Operator::Subtract, First, Step)),
                   Step);
  Made.Stride = Make.compute(Operator::Multiply, Whole.Stride, Step);
  Made.MayBeNegative = ir::literalValue(First) != 1 || !hasUnitStep(Triplet);
  return Made;
}

Place Body::subscript(const Expr &Designator) {
  Place Made = place(Designator.operand(0));
  Made.Descriptor = nullptr;
  llvm::ArrayRef<const Expr *> Subscripts =
      llvm::ArrayRef(Designator.Operands).drop_front();
  // One of unknown type may be a vector.
  bool HasVector = llvm::any_of(Subscripts, [](const Expr *Each) {
    return !Each->is(ExprKind::Triplet) &&
           (Each->Rank > 0 || Each->Ty.is(Category::Unknown));
  });
  if (!Made.Address || HasVector || Made.shape().size() != Subscripts.size()) {
    for (const Expr *Each : Subscripts)
      touch(*Each);
    return {.Root = Made.Root, .Ty = Made.Ty};
  }

  Made.IsContiguous &= keepsContiguity(Subscripts);
  for (Axis &Each : Made.Axes) {
    if (Each.IsDropped)
      continue;
    const Expr &Given = *Subscripts.consume_front();
    bool IsRange = Given.is(ExprKind::Triplet);
    const Expr *Start = IsRange ? Given.Operands[0] : &Given;
    Value First = Start ? value(*Start) : Each.Lower;
    if (Start)
      Made.Address = Make.index(
          Made.Address,
          Make.spelled(Make.compute(Operator::Subtract, First, Each.Lower),
                       Start->Where),
          Each.Stride, Shapes.element(Made.Ty));
    if (IsRange) {
      Each = section(Each, Given, First);
    } else {
      Each.Count = Make.integer(1);
      Each.IsDropped = true;
    }
  }
  if (Made.shape().empty()) {
    Made.Axes.assign(Made.OuterAxes.begin(), Made.OuterAxes.end());
    Made.IsContiguous = Made.Axes.empty();
  }
  Made.OuterAxes.clear();
  return Made;
}

Place Body::substring(const Expr &Designator) {
  Place Made = place(Designator.operand(0));
  if (!Made.Address || !Made.Length)
    return {.Root = Made.Root, .Ty = Made.Ty};
  Made.Descriptor = nullptr;
  Value Skipped =
      Designator.Operands[1]
          ? Make.compute(Operator::Subtract, value(Designator.operand(1)), 1)
          : Make.integer(0);
  Value Last =
      Designator.Operands[2] ? value(Designator.operand(2)) : Made.Length;
  Made.Address = Make.index(Made.Address, Skipped, Make.integer(1),
                            Shapes.element(Made.Ty));
  Made.Length = Make.compute(Operator::Maximum,
                             Make.compute(Operator::Subtract, Last, Skipped),
                             Make.integer(0));
  Made.IsContiguous = Made.Axes.empty();
  return Made;
}

Value Body::elementBytes(const Place &Of) {
  return Of.Length ? Of.Length : Make.integer(Shapes.stride(Of.Ty));
}

Value Body::countOf(const Axis &Along) {
  return Along.MayBeNegative
             ? Make.compute(Operator::Maximum, Along.Count, Make.integer(0))
             : Along.Count;
}

Value Body::elementCount(const Place &Of) {
  Value Count = Make.integer(1);
  for (const Axis &Each : Of.Axes)
    Count = Make.compute(Operator::Multiply, Count, countOf(Each));
  return Count;
}

Value Body::scalarCount(const Place &Of) {
  return Of.Length
             ? Make.compute(Operator::Multiply, elementCount(Of), Of.Length)
             : elementCount(Of);
}

void Body::forEachEnd(const Place &Of,
                      llvm::function_ref<void(Value, Value)> Visit) {
  if (Of.IsContiguous) {
    Visit(Of.Address, scalarCount(Of));
    return;
  }
  llvm::ArrayRef<Axis> Apart = Of.Axes;
  Value Count = Of.Length ? Of.Length : Make.integer(1);
  if (!Of.Length && !Apart.empty() &&
      ir::literalValue(Apart.front().Stride) == Shapes.stride(Of.Ty))
    Count = countOf(Apart.consume_front());
  Value Last = Of.Address;
  for (const Axis &Each : Apart) {
    if (Each.IsDropped)
      continue;
    Value HasAny = Make.compare(Operator::Greater, Each.Count, Make.integer(0));
    Count = Make.compute(Operator::Multiply, Count, HasAny);
    Last = Make.index(Last, Make.compute(Operator::Subtract, Each.Count, 1),
                      Each.Stride, Shapes.element(Of.Ty));
  }
  Visit(Of.Address, Count);
  Visit(Last, Count);
}

Value Body::elementAt(const Place &Vector, Value Skipped) {
  return Make.index(Vector.Address, Skipped, Vector.shape().front().Stride,
                    Shapes.element(Vector.Ty));
}

void Body::setStrides(Place &Made) {
  Value Stride = elementBytes(Made);
  for (Axis &Each : Made.Axes) {
    Each.Stride = Stride;
    Each.Extent = Each.Count;
    if (&Each != &Made.Axes.back())
      Stride = Make.compute(Operator::Multiply, Stride, Each.Count);
  }
}

Value Body::descriptorPart(Value Descriptor, std::int64_t Offset) {
  return Make.member(Descriptor, "", Offset, Types.Index);
}

void Body::fillDescriptor(Value Descriptor, const Place &With) {
  auto Set = [&](std::int64_t Offset, Value To) {
    emit(Make.store(descriptorPart(Descriptor, Offset), To, Types.Index));
  };
  const ir::Type *Pointer = Types.pointerTo(Shapes.element(With.Ty));
  emit(Make.store(Make.member(Descriptor, "", 0, Pointer), With.Address,
                  Pointer));
  if (With.Length)
    Set(descriptor::Length, With.Length);
  for (auto [Index, Each] : llvm::enumerate(With.shape())) {
    Set(descriptor::lower(Index), Each.Lower);
    Set(descriptor::count(Index), countOf(Each));
    Set(descriptor::stride(Index), Each.Stride);
  }
}

/// The same memory, whatever happens later to the variables that select it.
Place Body::freeze(Place Moving) {
  Moving.Descriptor = nullptr;
  for (Value *Part : {&Moving.Address, &Moving.Root, &Moving.Length})
    if (*Part)
      *Part = save(*Part);
  for (Axis &Each : Moving.Axes)
    for (Value *Part : {&Each.Lower, &Each.Count, &Each.Stride, &Each.Extent})
      *Part = save(*Part);
  return Moving;
}

ir::Node *Body::pack(Value First, llvm::ArrayRef<Value> Dimensions,
                     const Expr &Source, bool MayBeWritten) {
  const ir::Type *Element = First->Ty->Element;
  // Messages call the copy by the section's text.
  llvm::SmallVector<Value, 10> Parts{
      Make.member(First, Whole.Spell.text(Source.Where), 0, Element)};
  llvm::append_range(Parts, Dimensions);
  ir::Node *Made = Make.builtin(Builtin::Pack, First->Ty, Parts, Element);
  Made->Where = Source.Where;
  Made->MayWrite = MayBeWritten;
  return Made;
}

/// Null unless the designator's only subscript with a rank is a vector.
static const Expr *soleVectorIn(const Expr &Designator) {
  if (!Designator.is(ExprKind::Subscript) || Designator.Rank != 1)
    return nullptr;
  for (const Expr *Each : llvm::drop_begin(Designator.Operands))
    if (Each->Rank > 0 && !Each->is(ExprKind::Triplet))
      return Each;
  return nullptr;
}

Value Body::contiguous(const Place &Of, const Expr &Source, bool MayBeWritten,
                       llvm::StringRef UnlessSupported) {
  const ir::Type *Element = Shapes.element(Of.Ty);
  // No stride leads from one such element to the next, in any binding.
  if (const Expr *Vector = soleVectorIn(Source);
      Vector && Of.Root && !Of.Ty.is(Category::Character)) {
    llvm::SmallVector<Value, 3> Counts = countsOf(*Vector);
    Value Count = Counts.empty() ? Make.unknown(Types.Index) : Counts.front();
    return pack(Make.pointTo(Of.Root, Element), {Count, Count, Make.integer(0)},
                Source, MayBeWritten);
  }
  if (!Of.Address)
    return unknownAddress(Of);
  Value First = Make.pointTo(Of.Address, Element);
  if (Of.IsContiguous)
    return First;
  llvm::SmallVector<Value, 9> Dimensions;
  if (Of.Length)
    llvm::append_values(Dimensions, Of.Length, Of.Length, Make.integer(1));
  for (const Axis &Each : Of.Axes)
    llvm::append_values(Dimensions, Each.Count, Each.Extent, Each.Stride);
  ir::Node *Made = pack(First, Dimensions, Source, MayBeWritten);
  Made->Name = UnlessSupported;
  Whole.Spell.noteSection(Source);
  return Made;
}

} // namespace mpitidy::fortran
