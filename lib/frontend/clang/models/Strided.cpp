// What can be done with a strided array, whichever library it is of.

#include "lib/frontend/clang/models/Strided.h"

#include "lib/frontend/clang/lowering/Memory.h"
#include "lib/frontend/clang/lowering/Places.h"
#include "lib/frontend/clang/lowering/Values.h"
#include "lib/ir/Arrays.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace mpitidy::frontend::library {

using ir::Builtin;
using ir::Node;
using ir::Operator;
using Order = ArrayLayout::Order;
using Spacing = ArrayLayout::Spacing;
using Storage = ArrayLayout::Storage;

Node *Arrays::finish(const Node *Result) {
  return Result ? Make.then(All, Make.copy(Result)) : Make.block(All);
}

Node *Arrays::finishWith(const Invocation &Call, Number Result) {
  return finish(
      Make.adapt(Make.copy(Result), Code.Values.resultType(Call.Site)));
}

Node *Arrays::finishAt(const Invocation &Call, const Node *Address) {
  const ir::Type *Ty = Code.Values.resultType(Call.Site);
  if (!Call.Site->isGLValue())
    return finish(Make.load(Address, Ty));
  Node *Element = Make.copy(Address);
  Element->Ty = Ty;
  return finish(Element);
}

Node *Arrays::finishChange(const Invocation &Call, const Array &Changed) {
  if (Call.Site->isGLValue() && Changed.Place)
    return finish(Changed.Place());
  return Code.Calls.unknownResult(Call, All);
}

Number Arrays::number(const Expr *E) {
  Node *Value = Code.Values.value(E);
  // A bare literal lets the arithmetic around it be folded.
  if (const auto Known = ir::literalValue(&Value->unconverted()))
    return number(*Known);
  return Make.share(Make.adapt(Value, Code.TypeOf.difference()), All)();
}

Numbers Arrays::numbers(Arguments From) {
  Numbers Result;
  for (const Expr *E : From)
    Result.push_back(number(E));
  return Result;
}

Number Arrays::unknown() {
  return keep(
      Make.convert(Make.unknown(Code.TypeOf.size()), Code.TypeOf.difference()));
}

const Node *Arrays::keep(const Node *Value) {
  return Value ? Make.save(Make.copy(Value), All)() : nullptr;
}

Node *Arrays::intrinsic(StringRef Name, const ir::Type *Ty,
                        ir::Builder::Operands From) {
  Node *Made = Make.builtin(Builtin::Pure, Ty, From);
  Made->Name = Name;
  return Made;
}

Node *Arrays::certainly(const Node *Condition) {
  return intrinsic(ir::IsCertain, Code.TypeOf.boolean(), {Condition});
}

void Arrays::when(Node *Condition, llvm::function_ref<void()> Then) {
  Steps Outer = std::exchange(All, {});
  Then();
  Outer.push_back(Make.when(Condition, Make.block(All)));
  All = std::move(Outer);
}

void Arrays::run(const Expr *E) {
  if (E->HasSideEffects(Code.Context))
    All.push_back(Code.Values.effect(E));
}

void Arrays::enterLibrary(const Invocation &Call, Operands Given) {
  All.push_back(spelled(Make.call(Code.TheUnit.function(Call.Callee),
                                  Code.TypeOf.nothing(), Given)));
}

Node *Arrays::slot(Saved Place, std::int64_t Offset, QualType T) {
  return Make.member(Place(), "", Offset, T);
}

Node *Arrays::ownerSlot(Saved Place) {
  const QualType Pointer = Code.Context.VoidPtrTy;
  return slot(Place, Code.TypeOf.sizeOf(Pointer), Pointer);
}

Array Arrays::load(Saved Place, const ArrayLayout &Layout) {
  Array Made{.Element = Layout.Element,
             .Runs = Layout.Runs,
             .IsPacked = true,
             .Place = Place,
             .Layout = Layout};
  const ir::Type *Pointer = Code.TypeOf.pointerTo(Layout.Element);
  if (Layout.Holds == Storage::Inline)
    Made.First = Make.convert(Place(), Pointer);
  else if (Layout.Holds == Storage::Unique)
    Made.First = Make.builtin(Builtin::ListData, Pointer, {Place()},
                              Code.TypeOf.lower(Layout.Element));
  else if (Layout.Holds != Storage::None)
    Made.First = Make.load(
        slot(Place, 0, Code.Context.getPointerType(Layout.Element)), Pointer);
  if (Layout.Holds == Storage::Shared)
    Made.Owner =
        Make.load(ownerSlot(Place), Code.TypeOf.lower(Code.Context.VoidPtrTy));

  const auto NumberAt = [&](std::int64_t Offset) {
    return Make.convert(Make.load(slot(Place, Offset, Layout.Number),
                                  Code.TypeOf.lower(Layout.Number)),
                        Code.TypeOf.difference());
  };
  Made.Axes.resize(Layout.Dimensions.size());
  Number Packed = number(1);
  for (const unsigned Index : fastestFirst(Layout.Runs, Made.Axes.size())) {
    const ArrayLayout::Dimension &Kept = Layout.Dimensions[Index];
    Axis &Each = Made.Axes[Index];
    Each.Extent =
        Kept.Extent < 0 ? NumberAt(Kept.ExtentOffset) : number(Kept.Extent);
    if (Kept.Spaced == Spacing::Padded) {
      Each.Skips = NumberAt(Kept.SpacingOffset);
      Each.Stride = add(Packed, Each.Skips);
    } else if (Kept.Spaced == Spacing::Stored) {
      Each.Stride = Each.Skips = NumberAt(Kept.SpacingOffset);
    } else {
      Each.Stride =
          Kept.Spaced == Spacing::Fixed ? number(Kept.Stride) : Packed;
    }
    Made.IsPacked &= Kept.Spaced == Spacing::Packed;
    Packed = multiply(Each.Stride, Each.Extent);
  }
  return Made;
}

void Arrays::store(Saved Place, const ArrayLayout &Layout, const Array &From) {
  const ir::Type *Held = Code.TypeOf.lower(Layout.Number);
  const auto Put = [&](std::int64_t Offset, Number Value) {
    All.push_back(Make.store(slot(Place, Offset, Layout.Number),
                             Make.convert(Value, Held), Held));
  };
  Number Packed = number(1);
  for (const unsigned Index : fastestFirst(Layout.Runs, From.Axes.size())) {
    const ArrayLayout::Dimension &Kept = Layout.Dimensions[Index];
    const Axis &Each = From.Axes[Index];
    if (Kept.Extent < 0)
      Put(Kept.ExtentOffset, Each.Extent);
    if (Kept.Spaced == Spacing::Padded || Kept.Spaced == Spacing::Stored) {
      Number Value = Kept.Spaced == Spacing::Padded
                         ? subtract(Each.Stride, Packed)
                         : Each.Stride;
      Put(Kept.SpacingOffset,
          Each.Skips
              ? intrinsic(ir::SkipsElements, Value->Ty, {Value, Each.Skips})
              : Value);
    }
    // A dimension of one element may come with any stride.
    Packed = multiply(Kept.Spaced == Spacing::Packed ? Packed : Each.Stride,
                      Each.Extent);
  }
  if (Layout.Holds != Storage::Borrowed && Layout.Holds != Storage::Shared)
    return;
  const ir::Type *Pointer = Code.TypeOf.pointerTo(Layout.Element);
  All.push_back(
      Make.store(slot(Place, 0, Code.Context.getPointerType(Layout.Element)),
                 From.First ? From.First : Make.zero(Pointer), Pointer));
  const ir::Type *Any = Code.TypeOf.lower(Code.Context.VoidPtrTy);
  if (Layout.Holds == Storage::Shared)
    All.push_back(Make.store(ownerSlot(Place),
                             From.Owner ? From.Owner : Make.zero(Any), Any));
}

// The owner is left out of the snapshot, since a variable that held it would
// count as one more owner.
void Arrays::assign(const Array &To, Array From) {
  From.First = keep(From.First);
  for (Axis &Each : From.Axes)
    Each = {keep(Each.Extent), keep(Each.Stride), keep(Each.Skips)};
  const bool IsNew = From.Owner && From.Owner->is(Builtin::Allocate);
  release(To, IsNew ? nullptr : From.Owner, /*IsDestructor=*/false);
  store(To.Place, *To.Layout, From);
}

void Arrays::release(const Array &Old, const Node *Heir, bool IsDestructor) {
  if (!Old.Owner)
    return;
  const ir::Type *Any = Old.Owner->Ty;
  Node *Free = Make.builtin(Builtin::Free, Code.TypeOf.nothing(), {Old.First});
  All.push_back(Make.when(intrinsic(ir::IsLastOwner, Code.TypeOf.boolean(),
                                    {Old.Owner, Heir ? Heir : Make.zero(Any)}),
                          IsDestructor ? Free : spelled(Free)));
  if (IsDestructor)
    All.push_back(Make.store(ownerSlot(Old.Place), Make.zero(Any), Any));
}

Array Arrays::shape(const ArrayLayout &Layout, ArrayRef<Number> Extents) {
  Array Made{.Element = Layout.Element, .Runs = Layout.Runs, .IsPacked = true};
  const bool HasAll = Extents.size() >= Layout.Dimensions.size();
  for (const ArrayLayout::Dimension &Each : Layout.Dimensions) {
    Number Given = !Extents.empty() && (HasAll || Each.Extent < 0)
                       ? Extents.consume_front()
                       : number(std::int64_t{0});
    Made.Axes.push_back({Each.Extent < 0 ? Given : number(Each.Extent)});
  }
  Number Packed = number(1);
  for (const unsigned Index : fastestFirst(Layout.Runs, Made.Axes.size())) {
    Made.Axes[Index].Stride = Packed;
    Packed = multiply(Packed, Made.Axes[Index].Extent);
  }
  return Made;
}

// The conversion gives the pointer an origin, by which the engine knows that
// the memory may be larger than the view.
Array Arrays::wrap(Array Shape, const Expr *E) {
  Shape.First = Make.share(
      Make.convert(Code.Values.value(E), Code.TypeOf.pointerTo(Shape.Element)),
      All)();
  return Shape;
}

Array Arrays::allocate(Array Shape) {
  const QualType Element = Shape.Element.getUnqualifiedType();
  Node *Bytes =
      Make.binary(Operator::Multiply, span(Shape), Code.Memory.sizeOf(Element));
  Shape.First = Make.save(
      spelled(Make.builtin(Builtin::Allocate, Code.TypeOf.pointerTo(Element),
                           {Bytes}, Code.TypeOf.lower(Element))),
      All)();
  // A device may fill them, in code that is not followed.
  All.push_back(
      Make.builtin(Builtin::Forget, Code.TypeOf.nothing(), {Shape.First}));
  Shape.Owner =
      Make.builtin(Builtin::Allocate, Code.TypeOf.lower(Code.Context.VoidPtrTy),
                   {Make.size(0)});
  return Shape;
}

Array Arrays::slice(const Array &Whole, ArrayRef<Slice> Parts) {
  Array Made{.Element = Whole.Element,
             .Owner = Whole.Owner,
             .Axes = Whole.Axes,
             .Runs = Whole.Runs};
  bool IsSliced = false;
  for (const unsigned Index : fastestFirst(Whole.Runs, Parts.size())) {
    Axis &Each = Made.Axes[Index];
    if (IsSliced)
      Each.Skips = intrinsic(ir::SkipsElements, Code.TypeOf.difference(),
                             {number(std::int64_t{0})});
    Number Count = Parts[Index].Count;
    IsSliced |= Whole.Runs != Order::Unknown &&
                (!Count || ir::literalValue(Count) == 1) &&
                ir::literalValue(Each.Extent) != 1;
    Each.Extent = Count;
  }
  llvm::erase_if(Made.Axes, [](const Axis &Each) { return !Each.Extent; });
  Made.First = element(Whole, llvm::map_to_vector(Parts, [](const Slice &Each) {
                         return Each.Begin;
                       }));
  return Made;
}

static bool isWholeDimension(const Expr *E) {
  const StringRef Name = classNameOf(E->getType());
  return Name == "ALL_t" || Name == "full_extent_t";
}

static bool isBounds(const Expr *E) {
  const QualType T = E->getType();
  return classify(T) == StdClass::Pair && laidOutRecord(T) &&
         typeArgument(T, 0)->isIntegerType() &&
         typeArgument(T, 1)->isIntegerType();
}

Slice Arrays::sliceOf(const Expr *E, Number Extent) {
  if (isIndex(E))
    return {number(E)};
  if (isWholeDimension(E))
    return {number(std::int64_t{0}), Extent};
  const Saved Pair = Make.share(Code.Places.address(E), All);
  Numbers Bounds;
  for (const FieldDecl *Field : laidOutRecord(E->getType())->fields())
    Bounds.push_back(
        Make.convert(Make.load(Code.Places.field(Pair(), Field),
                               Code.TypeOf.lower(Field->getType())),
                     Code.TypeOf.difference()));
  return {Bounds[0], subtract(Bounds[1], Bounds[0])};
}

Recipe Arrays::subview(const Expr *Whole, Arguments Parts) {
  const std::optional<ArrayLayout> Layout = layoutIn(Whole);
  if (!Layout || Layout->Dimensions.size() != Parts.size() ||
      !llvm::all_of(Parts, [](const Expr *E) {
        return isIndex(E) || isWholeDimension(E) || isBounds(E);
      }))
    return nullptr;
  return [this, Parts, Parent = view(Whole)] {
    const Array From = Parent();
    SmallVector<Slice, 3> Slices;
    for (const auto [E, Each] : llvm::zip_equal(Parts, From.Axes))
      Slices.push_back(sliceOf(E, Each.Extent));
    return slice(From, Slices);
  };
}

Number Arrays::size(const Array &Of) {
  Number Product = number(1);
  for (const Axis &Each : Of.Axes)
    Product = multiply(Product, Each.Extent);
  return Product;
}

Number Arrays::span(const Array &Of) {
  if (Of.IsPacked)
    return size(Of);
  Number Sum = number(1);
  for (const Axis &Each : Of.Axes)
    Sum = add(Sum, multiply(subtract(Each.Extent, number(1)), Each.Stride));
  return Sum;
}

void Arrays::addDimensions(const Array &Of, SmallVectorImpl<const Node *> &To) {
  Number Bytes = number(Code.TypeOf.sizeOf(Of.Element));
  for (const unsigned Index : fastestFirst(Of.Runs, Of.Axes.size())) {
    const Axis &Each = Of.Axes[Index];
    To.append({Each.Extent, Each.Skips ? Each.Skips : number(std::int64_t{0}),
               multiply(Each.Stride, Bytes)});
  }
}

Node *Arrays::hasNoGaps(const Array &Of) {
  SmallVector<const Node *> Given{number(Code.TypeOf.sizeOf(Of.Element))};
  addDimensions(Of, Given);
  return intrinsic(ir::HasNoGaps, Code.TypeOf.boolean(), Given);
}

const Node *Arrays::advance(const Array &From, Number Elements) {
  return Make.index(From.First, Elements, Code.TypeOf.sizeOf(From.Element));
}

const Node *Arrays::element(const Array &Of, ArrayRef<Number> Indices) {
  Number Offset = number(std::int64_t{0});
  for (const auto [Index, Each] : llvm::zip(Indices, Of.Axes))
    if (ir::literalValue(Index) != 0)
      Offset = add(Offset, multiply(Index, Each.Stride));
  return advance(Of, Offset);
}

Node *Arrays::data(const Array &Of, const Invocation &Call) {
  const ir::Type *Ty = Code.TypeOf.pointerTo(Of.Element);
  if (Of.Layout && Of.Layout->Holds == Storage::Inline)
    return Make.copy(Of.First);
  SmallVector<const Node *> Given{
      Make.spelled(Of.First, rangeOf(Call.Object->IgnoreParenImpCasts()))};
  addDimensions(Of, Given);
  Node *Made =
      Make.builtin(Builtin::Pack, Ty, Given, Code.TypeOf.lower(Of.Element));
  Made->Name = ir::ViewsInPlace;
  return Made;
}

/// How many elements certainly follow one another from the first on.
Number Arrays::leadingRun(const Array &Of) {
  if (Of.IsPacked)
    return size(Of);
  for (const Axis &Each : Of.Axes)
    if (ir::literalValue(Each.Stride) == 1)
      return Each.Extent;
  return Make.compute(Operator::Minimum, size(Of), number(1));
}

void Arrays::read(const Array &Whole) {
  All.push_back(spelled(Make.builtin(Builtin::Read, Code.TypeOf.nothing(),
                                     {Whole.First, leadingRun(Whole)},
                                     Code.TypeOf.lower(Whole.Element))));
}

void Arrays::write(const Array &Whole) {
  const ir::Type *Element = Code.TypeOf.lower(Whole.Element);
  const ir::Type *Nothing = Code.TypeOf.nothing();
  All.push_back(spelled(
      Make.builtin(Builtin::Fill, Nothing,
                   {Whole.First, leadingRun(Whole),
                    Make.unknown(Code.TypeOf.lower(Code.Context.DoubleTy))},
                   Element)));
  if (!Whole.IsPacked)
    All.push_back(Make.builtin(Builtin::Forget, Nothing, {Whole.First}));
}

} // namespace mpitidy::frontend::library
