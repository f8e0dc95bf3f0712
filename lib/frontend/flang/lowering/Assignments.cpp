// Statements that give memory its values, and that allocate and free it.

#include "lib/frontend/flang/lowering/Body.h"

namespace mpitidy::fortran {

using ir::Builtin;
using ir::NodeKind;
using ir::Operator;

/// Whether a value of this type may be, or hold, a handle or a pointer.
static bool mayHoldHandles(const Type &Of) {
  return !Of.isFloating() && !Of.is(Category::Character) &&
         !Of.is(Category::Logical);
}

void Body::assign(const Expr &Target, const Expr &Source) {
  if (accumulate(Target, Source))
    return;
  if (Target.whole() && Target.Var->Shaped == Form::Allocatable)
    reallocate(Target, Source);
  Place Into = place(Target);
  if (Into.Ty.Parts && Into.Ty.Parts->HasFinalizer)
    callUnseen({&Target}, Types.Nothing);
  assign(Into, Source, Target.base());
}

/// Writes `n = n + x` as the engine knows a running total.
bool Body::accumulate(const Expr &Target, const Expr &Source) {
  if (!Target.is(ExprKind::Variable) || !Target.Ty.is(Category::Integer) ||
      !Source.is(ExprKind::Binary) || Source.Op != Operator::Add ||
      Source.Rank > 0 || !Source.Ty.is(Category::Integer) ||
      !Source.operand(0).is(ExprKind::Variable) ||
      Source.operand(0).Var != Target.Var)
    return false;
  Place Total = place(Target);
  if (!Total.Address)
    return false;
  emit(Make.spelled(Make.make(NodeKind::Update, scalarType(Total.Ty),
                              {Total.Address, value(Source.operand(1))}),
                    Make.Here));
  return true;
}

void Body::assign(const Place &Target, const Expr &Source, const Entity *Base) {
  if (Target.Address &&
      (assignScalar(Target, Source) || assignVector(Target, Source, Base)))
    return;
  const ir::Type *Element = Shapes.element(Target.Ty);
  bool IsSameType = Source.Ty.Is == Target.Ty.Is &&
                    Source.Ty.Kind == Target.Ty.Kind &&
                    Source.Ty.Parts == Target.Ty.Parts;
  bool IsPlainData = Element->Size > 0 && !Target.Length &&
                     !(Target.Ty.Parts && Target.Ty.Parts->HasDescriptors);
  bool Fits = Target.Address && Target.IsContiguous && IsSameType &&
              IsPlainData && Source.Rank == std::ssize(Target.shape());
  if (Fits && Source.is(ExprKind::Structure) && !mayRead(&Source, Base)) {
    assignComponents(Target, Source);
    return;
  }
  if (Fits && Source.isDesignator() && !Target.Ty.isFloating()) {
    if (Place From = place(Source); From.Address && From.IsContiguous) {
      emit(Make.builtin(Builtin::Copy, Target.Address->Ty,
                        {Target.Address, From.Address,
                         Make.compute(Operator::Multiply, elementCount(Target),
                                      Element->Size)}));
      return;
    }
  }
  touch(Source);
  if (mayHoldHandles(Target.Ty))
    letGo(Source);
  define(Target);
}

void Body::letGo(const Expr &Source) {
  if (!Source.isDesignator()) {
    // A call has had its arguments already.
    if (!Source.is(ExprKind::Call) && !Source.is(ExprKind::MpiCall))
      for (const Expr *Each : Source.Operands)
        if (Each)
          letGo(*Each);
    return;
  }
  if (!mayHoldHandles(Source.Ty))
    return;
  Place From = Source.Ty.isIntegral() ? place(Source) : Place();
  if (From.Address && From.isNumber())
    emit(Make.unknown(Types.Index,
                      {Make.load(From.Address, scalarType(From.Ty))}));
  else if (From.Root)
    emit(Make.builtin(
        Builtin::Copy, Types.Nothing,
        {temporary(Make.integer(0)), From.Root, Make.unknown(Types.Index)}));
  else
    release(&Source);
}

void Body::assignMasked(const Expr &Target, const Expr &Source) {
  if (Target.Ty.isFloating())
    return;
  if (mayHoldHandles(Target.Ty))
    letGo(Source);
  // The subscripts of a `forall` have no values here.
  forget(place(Target.is(ExprKind::Subscript) ? Target.operand(0) : Target));
}

bool Body::assignScalar(const Place &Target, const Expr &Source) {
  bool IsNumber = Target.Ty.isIntegral() || Target.Ty.isFloating();
  if (!IsNumber || Source.Rank > 0 || !Target.IsContiguous)
    return false;
  const ir::Type *Ty = scalarType(Target.Ty);
  // What has no type may be an array.
  if (!Target.Axes.empty() && Source.Ty.is(Category::Unknown))
    return false;
  Value Given = valueAs(Source, Target.Ty);
  emit(Make.spelled(
      Target.Axes.empty()
          ? Make.store(Target.Address, Given, Ty)
          : Make.builtin(Builtin::Fill, Types.Nothing,
                         {Target.Address, elementCount(Target), Given}, Ty),
      Make.Here));
  return true;
}

bool Body::assignVector(const Place &Target, const Expr &Source,
                        const Entity *Base) {
  if (!Target.Ty.isIntegral() || Target.shape().size() != 1 ||
      !isElementwise(Source))
    return false;
  bool Overlaps = Source.Rank > 0 && mayRead(&Source, Base);
  if (Source.is(ExprKind::Constructor) && !Overlaps) {
    construct(Target, Source);
    return true;
  }
  if (Source.isDesignator() && Source.Rank > 0 && Target.IsContiguous &&
      Source.Ty.Kind == Target.Ty.Kind && place(Source).IsContiguous)
    return false;
  // All of the right side is evaluated before anything is stored.
  Expr Enclosed{.Kind = ExprKind::Parentheses,
                .Rank = 1,
                .Ty = Source.Ty,
                .Operands = {&Source}};
  const ir::Type *Ty = scalarType(Target.Ty);
  Elements From;
  if (Overlaps)
    From = [&, Copy = materialize(Enclosed)](Value At) {
      return Copy.Address ? Make.load(elementAt(Copy, At), scalarType(Copy.Ty))
                          : Make.unknown(Ty);
    };
  else
    From = elementsOf(Source);
  Place Into = freeze(Target);
  repeat(elementCount(Into), [&](Value At) {
    emit(Make.store(elementAt(Into, At), From(At), Ty));
  });
  return true;
}

void Body::assignComponents(const Place &Target, const Expr &Source) {
  define(Target);
  const std::vector<const Entity *> &Members = Target.Ty.Parts->Members;
  for (auto [Index, Given] : llvm::enumerate(Source.Operands)) {
    auto Found = llvm::find_if(Members, [&](const Entity *Each) {
      return llvm::StringRef(Each->Name).equals_insensitive(Given->Keyword);
    });
    // The components of a parent type come first, one by one.
    bool MayExtend = Members.empty() || Members.front()->Ty.Parts;
    if (Given->Keyword.empty() && !MayExtend && Index < Members.size())
      Found = Members.begin() + static_cast<std::ptrdiff_t>(Index);
    if (Found == Members.end())
      release(Given);
    else
      assign(placeAt(Make.member(Target.Address, (*Found)->Name,
                                 Shapes.offsetOf(**Found),
                                 Shapes.storage(**Found)),
                     **Found),
             *Given, nullptr);
  }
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

/// Null unless it is a literal or a scalar variable.
Value Body::lengthOf(const Expr &Text) {
  if (!Text.Ty.is(Category::Character) || Text.Rank > 0 || !hasNoCall(&Text))
    return nullptr;
  if (Text.is(ExprKind::Text))
    return Make.integer(std::ssize(Text.Name));
  return Text.isDesignator() ? place(Text).Length : nullptr;
}

/// The allocatable gets memory of which nothing is known. What it had is either
/// overwritten or freed.
void Body::replaceUnseen(const Expr &Target, const Expr &Source) {
  Place Old = place(Target);
  if (hasNoCall(&Source) && !Old.Ty.is(Category::Derived)) {
    if (mayHoldHandles(Old.Ty))
      letGo(Source);
    when(Old.Address, [&] { define(Old); });
  }
  emit(Make.builtin(
      Builtin::Fill, Types.Nothing,
      {Old.Descriptor, Make.integer(1), Make.unknown(Types.Nothing)},
      Shapes.storage(*Target.Var)));
}

/// An allocatable takes the shape and the length of what is assigned to it.
void Body::reallocate(const Expr &Target, const Expr &Source) {
  Place Old = place(Target);
  bool TakesLength = Old.Length && !Target.Var->Length;
  bool IsScalar = Source.Rank == 0 && !Source.Ty.is(Category::Unknown);
  bool KeepsShape = Target.Rank > 0 && !TakesLength &&
                    (IsScalar || hasShapeOf(Source, Target));
  if (!Old.Descriptor || KeepsShape)
    return;
  llvm::SmallVector<Value, 3> Counts = countsOf(Source);
  Place New = Old;
  if (TakesLength)
    New.Length = lengthOf(Source);
  if ((TakesLength && !New.Length) || std::ssize(Counts) != Target.Rank ||
      mayRead(&Source, Target.base())) {
    replaceUnseen(Target, Source);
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
    Given = place(Source).shape();
  for (auto [Index, Count] : llvm::enumerate(Counts)) {
    Compare(Old.Axes[Index].Count, Count);
    New.Axes[Index] = {Given.empty() ? Make.integer(1) : Given[Index].Lower,
                       Count};
  }
  Whole.Spell.noteLowerBound(*Target.Var, Source.whole()
                                              ? std::nullopt
                                              : std::optional<std::int64_t>(1));
  when(Differs, [&] {
    emit(Make.builtin(Builtin::Free, Types.Nothing, {Old.Address}));
    allocate(Old.Descriptor, New);
  });
}

void Body::define(const Place &Changed) {
  const ir::Type *Element = Shapes.element(Changed.Ty);
  if (!Changed.Address || Element->Size == 0) {
    forget(Changed);
  } else if (Changed.isNumber()) {
    emit(Make.store(Changed.Address, Make.unknown(Element), Element));
  } else {
    forEachEnd(Changed, [&](Value First, Value Count) {
      emit(Make.builtin(Builtin::Fill, Types.Nothing,
                        {First, Count, Make.unknown(Types.Nothing)}, Element));
    });
    if (!Changed.IsContiguous)
      forget(Changed);
  }
}

void Body::forget(const Place &Changed) {
  if (Changed.Ty.isFloating())
    return;
  if (Changed.Root)
    emit(Make.builtin(Builtin::Forget, Types.Nothing, {Changed.Root}));
  else
    release(llvm::ArrayRef<Value>());
}

void Body::input(const Expr &Target) {
  Place Into = place(Target);
  if (Into.Address && Into.Axes.empty() && Into.Ty.isIntegral())
    emit(Make.builtin(Builtin::ReadInput, Types.Nothing, {Into.Address}));
  else
    define(Into);
}

/// Makes `Descriptor` describe new memory with the bounds of `Shaped`.
void Body::allocate(Value Descriptor, Place Shaped) {
  const ir::Type *Element = Shapes.element(Shaped.Ty);
  setStrides(Shaped);
  Value Bytes = hasSize(Shaped.Ty)
                    ? Make.compute(Operator::Multiply, elementCount(Shaped),
                                   elementBytes(Shaped))
                    : Make.unknown(Types.Index);
  Shaped.Address = Make.builtin(Builtin::Allocate, Types.pointerTo(Element),
                                {Bytes}, Element);
  fillDescriptor(Descriptor, Shaped);
}

void Body::allocate(const Stmt &Next) {
  const Expr &Target = Next.operand(0);
  const Expr *Source = Next.Operands[1];
  Place Made = place(Target);
  if (!Made.Descriptor) {
    forget(Made);
    return;
  }
  llvm::ArrayRef<const Expr *> Given =
      llvm::ArrayRef(Next.Operands).drop_front(3);
  llvm::SmallVector<Axis, 3> Copied;
  if (Given.empty() && Source && Source->isDesignator())
    Copied = place(*Source).shape();
  for (auto [Index, Each] : llvm::enumerate(Made.Axes)) {
    if (Given.size() == 2 * Made.Axes.size()) {
      const Expr *Lower = Given[2 * Index];
      Each.Lower = Lower ? value(*Lower) : Make.integer(1);
      Each.Count =
          Make.compute(Operator::Subtract, value(*Given[2 * Index + 1]),
                       Make.compute(Operator::Subtract, Each.Lower, 1));
    } else if (Copied.size() == Made.Axes.size()) {
      Each = {Copied[Index].Lower, countOf(Copied[Index])};
    } else {
      Each = {Make.unknown(Types.Index), save(Make.unknown(Types.Index))};
    }
    Whole.Spell.noteLowerBound(*Target.Var, ir::literalValue(Each.Lower));
  }
  if (Made.Length && !Target.Var->Length)
    Made.Length = save(Next.Operands[2] ? value(Next.operand(2))
                                        : Make.unknown(Types.Index));
  allocate(Made.Descriptor, Made);
  if (Source && !Next.IsMold)
    assign(place(Target), *Source, nullptr);
  else if (Made.Ty.Parts &&
           (Made.Ty.Parts->HasDefaults || Made.Ty.IsPolymorphic))
    forget(place(Target));
}

void Body::nullify(Value Descriptor, const Type &Of) {
  const ir::Type *Pointer = Types.pointerTo(Shapes.element(Of));
  emit(Make.store(Make.member(Descriptor, "", 0, Pointer),
                  Make.integer(0, Pointer), Pointer));
}

void Body::deallocate(const Place &Freed) {
  if (!Freed.Descriptor)
    return;
  if (Freed.Ty.IsPolymorphic ||
      (Freed.Ty.Parts && Freed.Ty.Parts->HasFinalizer))
    emit(Make.action(NodeKind::Call, {Freed.Address}));
  emit(Make.spelled(Make.builtin(Builtin::Free, Types.Nothing, {Freed.Address}),
                    Make.Here));
  nullify(Freed.Descriptor, Freed.Ty);
}

void Body::point(const Stmt &Next) {
  Place Pointer = place(Next.operand(0));
  const Expr &Source = Next.operand(1);
  if (Pointer.Descriptor && Source.is(ExprKind::Intrinsic) &&
      Source.Name == "null") {
    nullify(Pointer.Descriptor, Pointer.Ty);
    return;
  }
  Place Target = Source.isDesignator() ? place(Source) : Place();
  if (!Pointer.Descriptor || !Target.Address ||
      Target.shape().size() != Pointer.Axes.size()) {
    release(Next.Operands);
    return;
  }
  Whole.Spell.noteLowerBound(*Next.operand(0).Var, std::nullopt);
  // The target may be a section of what the pointer points to now.
  fillDescriptor(Pointer.Descriptor, freeze(Target));
}

} // namespace mpitidy::fortran
