#include "lib/frontend/flang/lowering/Places.h"

#include "lib/frontend/flang/lowering/Values.h"
#include "lib/frontend/flang/lowering/Variables.h"

#include "llvm/Support/SaveAndRestore.h"

namespace mpitidy::fortran {

using ir::Operator;

Place PlaceLowering::place(const Expr &Designator) {
  llvm::SaveAndRestore Here(Make.Here,
                            Designator.Where ? Designator.Where : Make.Here);
  switch (Designator.Kind) {
  case ExprKind::Variable:
    if (const ir::Function *Named = TheUnit.function(Designator)) {
      ir::Node *Address = Make.make(ir::NodeKind::FunctionAddress,
                                    Types.pointerTo(Types.Nothing));
      Address->Callee = Named;
      return {.Root = Address};
    }
    return Code.Variables.placeOf(*Designator.Var);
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
      Code.Values.evaluate(*Each);
  }
  return Made;
}

bool isInUnknownRecord(const ir::Node &Root) {
  return Root.is(ir::NodeKind::Member) &&
         Root.operand(0).is(ir::NodeKind::Unknown);
}

Place PlaceLowering::component(const Expr &Designator) {
  Place Around = place(Designator.operand(0));
  const Entity &Part = *Designator.Var;
  const ir::Type *Declaring = Layouts.record(*Part.PartOf);
  auto Select = [&](Value Record) {
    // An inherited component is a field of the parent type.
    if (Record->Ty->Element != Declaring && Around.Ty.Parts != Part.PartOf)
      Record = Make.member(Record, "", 0, Declaring);
    return Make.member(Record, Part.Name, Layouts.offsetOf(Part),
                       Layouts.storage(Part));
  };
  if (!Around.Address || !Around.Ty.Parts || Part.Kept == Storage::Unknown) {
    // What a pointer leads to is not part of the record.
    bool IsInside = !Part.hasDescriptor() && Part.Kept != Storage::Unknown;
    Value Record = Make.unknown(Types.pointerTo(Declaring));
    if (Around.Root && (!IsInside || !Around.Ty.Parts))
      Make.emit(Make.unknown(Around.Root->Ty, {Around.Root}));
    else if (Around.Root && !isInUnknownRecord(*Around.Root))
      return {.Root = Around.Root, .Ty = Designator.Ty};
    return {.Root = Part.Kept == Storage::Unknown ? nullptr : Select(Record),
            .Ty = Designator.Ty};
  }
  Place Made = Code.Variables.placeAt(Select(Around.Address), Part);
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

Axis PlaceLowering::section(const Axis &Whole, const Expr &Triplet,
                            Value First) {
  Axis Made = Whole;
  Made.Lower = Make.integer(1);
  if (isWholeRange(Triplet))
    return Made;
  Value Last =
      Triplet.Operands[1]
          ? Code.Values.value(Triplet.operand(1))
          : Make.compute(Operator::Add, Whole.Count,
                         Make.compute(Operator::Subtract, Whole.Lower, 1));
  Value Step = Triplet.Operands[2] ? Code.Values.value(Triplet.operand(2))
                                   : Make.integer(1);
  Made.Count =
      Make.compute(Operator::Divide,
                   Make.compute(Operator::Subtract, Last,
                                Make.compute(Operator::Subtract, First, Step)),
                   Step);
  Made.Stride = Make.compute(Operator::Multiply, Whole.Stride, Step);
  Made.MayBeNegative = ir::literalValue(First) != 1 || !hasUnitStep(Triplet);
  return Made;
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

Place PlaceLowering::subscript(const Expr &Designator) {
  Place Made = place(Designator.operand(0));
  Made.Descriptor = nullptr;
  llvm::ArrayRef<const Expr *> Subscripts =
      llvm::ArrayRef(Designator.Operands).drop_front();
  // A subscript of unknown type may be a vector.
  bool HasVector = llvm::any_of(Subscripts, [](const Expr *Each) {
    return !Each->is(ExprKind::Triplet) &&
           (Each->Rank > 0 || Each->Ty.is(Category::Unknown));
  });
  if (!Made.Address || HasVector || Made.shape().size() != Subscripts.size()) {
    for (const Expr *Each : Subscripts)
      Code.Values.evaluate(*Each);
    return {.Root = Made.Root, .Ty = Made.Ty};
  }

  Made.IsContiguous &= keepsContiguity(Subscripts);
  for (Axis &Each : Made.Axes) {
    if (Each.IsDropped)
      continue;
    const Expr &Given = *Subscripts.consume_front();
    bool IsRange = Given.is(ExprKind::Triplet);
    const Expr *Start = IsRange ? Given.Operands[0] : &Given;
    Value First = Start ? Code.Values.value(*Start) : Each.Lower;
    if (Start)
      Made.Address = Make.index(
          Made.Address,
          Make.spelled(Make.compute(Operator::Subtract, First, Each.Lower),
                       Start->Where),
          Each.Stride, Layouts.element(Made.Ty));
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

Place PlaceLowering::substring(const Expr &Designator) {
  Place Made = place(Designator.operand(0));
  if (!Made.Address || !Made.Length)
    return {.Root = Made.Root, .Ty = Made.Ty};
  Made.Descriptor = nullptr;
  Value Skipped =
      Designator.Operands[1]
          ? Make.compute(Operator::Subtract,
                         Code.Values.value(Designator.operand(1)), 1)
          : Make.integer(0);
  Value Last = Designator.Operands[2] ? Code.Values.value(Designator.operand(2))
                                      : Made.Length;
  Made.Address = Make.index(Made.Address, Skipped, Make.integer(1),
                            Layouts.element(Made.Ty));
  Made.Length = Make.compute(Operator::Maximum,
                             Make.compute(Operator::Subtract, Last, Skipped),
                             Make.integer(0));
  Made.IsContiguous = Made.Axes.empty();
  return Made;
}

} // namespace mpitidy::fortran
