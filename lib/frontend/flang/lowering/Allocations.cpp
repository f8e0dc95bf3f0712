#include "lib/frontend/flang/lowering/Allocations.h"

#include "lib/frontend/flang/lowering/Arrays.h"
#include "lib/frontend/flang/lowering/Assignments.h"
#include "lib/frontend/flang/lowering/Escapes.h"
#include "lib/frontend/flang/lowering/Geometry.h"
#include "lib/frontend/flang/lowering/Places.h"
#include "lib/frontend/flang/lowering/Values.h"

namespace mpitidy::fortran {

using ir::Builtin;
using ir::NodeKind;
using ir::Operator;

/// Returns the length of a literal or of a scalar designator, or else null.
Value AllocationLowering::lengthOf(const Expr &Text) {
  if (!Text.Ty.is(Category::Character) || Text.Rank > 0 || !hasNoCall(&Text))
    return nullptr;
  if (Text.is(ExprKind::Text))
    return Make.integer(std::ssize(Text.Name));
  return Text.isDesignator() ? Code.Places.place(Text).Length : nullptr;
}

/// Gives the allocatable memory of which nothing is known. Its old memory is
/// either overwritten or freed.
void AllocationLowering::reallocateUnknown(const Expr &Target,
                                           const Expr &Source) {
  Place Old = Code.Places.place(Target);
  if (hasNoCall(&Source) && !Old.Ty.is(Category::Derived)) {
    if (mayHoldHandles(Old.Ty))
      Code.Escapes.escapeHandles(Source);
    Make.when(Old.Address, [&] { Code.Assignments.storeUnknown(Old); });
  }
  Make.emit(Make.builtin(
      Builtin::Fill, Types.Nothing,
      {Old.Descriptor, Make.integer(1), Make.unknown(Types.Nothing)},
      Layouts.storage(*Target.Var)));
}

static bool isSameWhole(const Expr &A, const Expr &B) {
  return A.whole() && A.Kind == B.Kind && A.Var == B.Var &&
         (A.is(ExprKind::Variable) || isSameWhole(A.operand(0), B.operand(0)));
}

/// `a = a + b` cannot change the shape of `a`, but `a = [a, b]` can.
static bool hasShapeOf(const Expr &Source, const Expr &Array) {
  return isSameWhole(Source, Array) ||
         (isElemental(Source) &&
          llvm::any_of(Source.Operands, [&](const Expr *Each) {
            return hasShapeOf(*Each, Array);
          }));
}

void AllocationLowering::reallocate(const Expr &Target, const Expr &Source) {
  Place Old = Code.Places.place(Target);
  bool TakesLength = Old.Length && !Target.Var->Length;
  bool IsScalar = Source.Rank == 0 && !Source.Ty.is(Category::Unknown);
  bool KeepsShape = Target.Rank > 0 && !TakesLength &&
                    (IsScalar || hasShapeOf(Source, Target));
  if (KeepsShape)
    return;
  if (!Old.Descriptor) {
    Code.Assignments.forget({.Root = Old.Root});
    return;
  }
  llvm::SmallVector<Value, 3> Counts = Code.Arrays.countsOf(Source);
  Place New = Old;
  if (TakesLength)
    New.Length = lengthOf(Source);
  if ((TakesLength && !New.Length) || std::ssize(Counts) != Target.Rank ||
      mayRead(&Source, Target.base())) {
    reallocateUnknown(Target, Source);
    return;
  }
  Value Differs = Make.make(NodeKind::Not, Types.Truth, {Old.Address});
  auto Compare = [&](Value Has, Value Needs) {
    Differs =
        Make.make(NodeKind::Or, Types.Truth,
                  {Differs, Make.compare(Operator::NotEqual, Has, Needs)});
  };
  if (TakesLength)
    Compare(Old.Length, New.Length);
  llvm::SmallVector<Axis, 3> Given;
  if (Source.whole())
    Given = Code.Places.place(Source).shape();
  for (auto [Index, Count] : llvm::enumerate(Counts)) {
    Compare(Old.Axes[Index].Count, Count);
    New.Axes[Index] = {Given.empty() ? Make.integer(1) : Given[Index].Lower,
                       Count};
  }
  TheUnit.Syntax.noteLowerBound(
      *Target.Var,
      Source.whole() ? std::nullopt : std::optional<std::int64_t>(1));
  Make.when(Differs, [&] {
    Make.emit(Make.builtin(Builtin::Free, Types.Nothing, {Old.Address}));
    allocate(Old.Descriptor, New);
  });
}

/// Makes `Descriptor` describe new memory with the bounds of `Shaped`.
void AllocationLowering::allocate(Value Descriptor, Place Shaped) {
  const ir::Type *Element = Layouts.element(Shaped.Ty);
  Code.Geometry.setStrides(Shaped);
  Value Bytes =
      Layouts.hasSize(Shaped.Ty)
          ? Make.compute(Operator::Multiply, Code.Geometry.elementCount(Shaped),
                         Code.Geometry.elementBytes(Shaped))
          : Make.unknown(Types.Index);
  Shaped.Address = Make.builtin(Builtin::Allocate, Types.pointerTo(Element),
                                {Bytes}, Element);
  Code.Geometry.fillDescriptor(Descriptor, Shaped);
}

void AllocationLowering::allocate(const Stmt &Next) {
  const Expr &Target = Next.operand(0);
  const Expr *Source = Next.Operands[1];
  Place Made = Code.Places.place(Target);
  if (!Made.Descriptor) {
    Code.Assignments.forget({.Root = Made.Root});
    return;
  }
  llvm::ArrayRef<const Expr *> Given =
      llvm::ArrayRef(Next.Operands).drop_front(3);
  llvm::SmallVector<Axis, 3> Copied;
  if (Given.empty() && Source && Source->isDesignator())
    Copied = Code.Places.place(*Source).shape();
  for (auto [Index, Each] : llvm::enumerate(Made.Axes)) {
    if (Given.size() == 2 * Made.Axes.size()) {
      const Expr *Lower = Given[2 * Index];
      Each.Lower = Lower ? Code.Values.value(*Lower) : Make.integer(1);
      Each.Count = Make.compute(
          Operator::Subtract, Code.Values.value(*Given[2 * Index + 1]),
          Make.compute(Operator::Subtract, Each.Lower, 1));
    } else if (Copied.size() == Made.Axes.size()) {
      Each = {Copied[Index].Lower, Code.Geometry.countOf(Copied[Index])};
    } else {
      Each = {Make.unknown(Types.Index), Make.save(Make.unknown(Types.Index))};
    }
    TheUnit.Syntax.noteLowerBound(*Target.Var, ir::literalValue(Each.Lower));
  }
  if (Made.Length && !Target.Var->Length)
    Made.Length =
        Make.save(Next.Operands[2] ? Code.Values.value(Next.operand(2))
                                   : Make.unknown(Types.Index));
  allocate(Made.Descriptor, Made);
  if (Source && !Next.IsMold)
    Code.Assignments.assign(Code.Places.place(Target), *Source, nullptr);
  else if (Made.Ty.Parts &&
           (Made.Ty.Parts->HasDefaults || Made.Ty.IsPolymorphic))
    Code.Assignments.forget(Code.Places.place(Target));
}

void AllocationLowering::deallocate(const Place &Freed) {
  if (!Freed.Descriptor)
    return;
  if (Freed.Ty.IsPolymorphic ||
      (Freed.Ty.Parts && Freed.Ty.Parts->HasFinalizer))
    Make.emit(Make.action(NodeKind::Call, {Freed.Address}));
  Make.emit(Make.spelled(
      Make.builtin(Builtin::Free, Types.Nothing, {Freed.Address}), Make.Here));
  Code.Geometry.nullify(Freed.Descriptor, Freed.Ty);
}

void AllocationLowering::assignPointer(const Stmt &Next) {
  Place Pointer = Code.Places.place(Next.operand(0));
  const Expr &Source = Next.operand(1);
  if (Pointer.Descriptor && Source.is(ExprKind::Intrinsic) &&
      Source.Name == "null") {
    Code.Geometry.nullify(Pointer.Descriptor, Pointer.Ty);
    return;
  }
  Place Target = Source.isDesignator() ? Code.Places.place(Source) : Place();
  if (!Pointer.Descriptor || !Target.Address ||
      Target.shape().size() != Pointer.Axes.size()) {
    Code.Escapes.escape(Next.Operands);
    return;
  }
  TheUnit.Syntax.noteLowerBound(*Next.operand(0).Var, std::nullopt);
  // The target may be a section of what the pointer points to now.
  Code.Geometry.fillDescriptor(Pointer.Descriptor,
                               Code.Geometry.freeze(Target));
}

} // namespace mpitidy::fortran
