// Views of arrays, and reading, writing and computing with them.

#include "lib/frontend/python/lowering/Lowering.h"

namespace mpitidy::frontend::python {

using Order = View::Order;

/// A longer array holds data, and not a count for each rank.
constexpr std::int64_t MostElementsComputed = 64;

/// All but its `Data`.
View Lowering::describe(const Dtype *Type, ArrayRef<Code> Shape) {
  View Made{.Type = Type, .Size = literal(1)};
  for (Code Count : Shape) {
    Made.Axes.push_back({hold(Count)});
    Made.Size = compute(Operator::Multiply, Made.Size, Made.Axes.back().Count);
  }
  Made.Size = hold(Made.Size);
  Made.ItemSize = Type ? literal(Type->Size) : hold(unknown());
  Made.Datatype = Type && Type->isNumeric() ? constant(Type->Datatype)
                                            : hold(unknown(File.Handle));
  return Made;
}

/// Its elements are unknown.
View Lowering::allocateArray(View Described) {
  Described.Data =
      allocate(compute(Operator::Multiply, Described.Size, Described.ItemSize),
               File.typeOf(Described.Type));
  if (Described.mayHoldIntegers())
    emit(Make->builtin(Builtin::Forget, Types.Nothing, Described.Data));
  return Described;
}

View Lowering::allocateLike(const View &Model, const Dtype *Type) {
  View Made = describe(Type, Model.shape());
  Made.Size = Model.Size;
  Made.HasShape = Model.HasShape;
  Made.Laid = Model.Laid;
  Made.IsGuessed = Model.IsGuessed;
  return allocateArray(std::move(Made));
}

/// A view of it that is not modelled.
Value Lowering::aliasOf(const Value &Array) {
  escape(Array);
  return Value::plain();
}

static bool holdsView(const Value &Holder, const View *Wanted) {
  return Holder.Elements.get() == Wanted ||
         llvm::any_of(Holder.Items, [&](const Value &Each) {
           return holdsView(Each, Wanted);
         });
}

static Value replaceView(Value Holder, const View *Old, const Value &New) {
  for (Value &Each : Holder.Items)
    Each = replaceView(Each, Old, New);
  if (Holder.Elements.get() != Old)
    return Holder;
  return Holder.Presence ? Value::plain() : New;
}

/// Its shape or its type is changed in place.
void Lowering::forgetArray(const Value &Array, const Value &Becomes) {
  escape(Array);
  const View *Old = Array.Elements.get();
  for (auto [Where, Held] : Now.Slots)
    if (holdsView(*Held, Old))
      set(Where, replaceView(*Held, Old, Becomes));
}

Value Lowering::arrayAttribute(const Value &Array, StringRef Name) {
  const View &Own = *Array.Elements;
  if (Own.IsGuessed)
    return aliasOf(Array);
  if (Name == "size")
    return Value::natural(Own.Size);
  if (Name == "itemsize")
    return Value::natural(Own.ItemSize);
  if (Name == "nbytes")
    return Value::natural(compute(Operator::Multiply, Own.Size, Own.ItemSize));
  if (Name == "dtype" && Own.Type)
    return dtypeValue(*Own.Type);
  if ((Name == "real" || Name == "imag") && Own.Type && !Own.Type->Record)
    return partOfEach(Array, Name);
  if (Name == "shape" && Own.HasShape) {
    Value Shape = Value::tuple({});
    for (Code Count : Own.shape())
      Shape.Items.push_back(Value::natural(Count));
    return Shape;
  }
  if (Name == "T" && Own.HasShape) {
    View Turned = Own;
    std::ranges::reverse(Turned.Axes);
    if (Own.Laid != Order::Unknown && Own.Axes.size() > 1)
      Turned.Laid = Own.Laid == Order::Rows ? Order::Columns : Order::Rows;
    return Value::array(std::move(Turned));
  }
  if (Name == "ndim" && Own.HasShape)
    return Value::natural(literal(std::ssize(Own.shape())));
  if (Name == "typecode" && Own.Type && Own.Type->isNumeric())
    return *describeDtype(*Own.Type, Name);
  // A program that asks whether a view has gaps is taken to act on the answer.
  if (Own.IsStrided && (Name == "flags" || Name == "strides"))
    forgetArray(Array);
  if (Name == "dtype" || Name == "shape" || Name == "ndim" || Name == "flags" ||
      Name == "strides" || Name == "typecode")
    return Value::plain();
  return aliasOf(Array);
}

/// The axes of a view, the fastest first.
static llvm::SmallVector<View::Axis *> inMemoryOrder(View &Of) {
  auto All = llvm::to_vector(llvm::make_pointer_range(Of.Axes));
  if (Of.Laid != Order::Columns)
    std::ranges::reverse(All);
  return All;
}

/// Whether it takes whole axes, then part of one, then one element of each.
static bool isEvidentlyDense(View &Part) {
  bool IsWhole = true;
  for (const View::Axis *Each : inMemoryOrder(Part)) {
    if (!IsWhole && ir::literalValue(Each->Count) != 1)
      return false;
    IsWhole &= Each->Count == Each->Extent;
  }
  return true;
}

/// Without `Loads`, one element is a view with no axes.
Value Lowering::indexArray(const Value &Array, const Value &Index, bool Loads) {
  View Part = *Array.Elements;
  if (Index.is(Kind::Text) && Index.Name && Part.Type && Part.Type->Record)
    return partOfEach(Array, *Index.Name);
  std::vector<Value> Indices =
      Index.is(Kind::Tuple) ? Index.Items : std::vector{Index};
  std::size_t Rank = Part.shape().size();
  Value None = Value::of(Kind::None);
  Value Everything{.Is = Kind::Slice, .Items = {None, None, None}};
  if (auto Dots = llvm::find_if(Indices,
                                [](const Value &Each) {
                                  return Each.is(Kind::Library,
                                                 "builtins.Ellipsis");
                                });
      Dots != Indices.end() && Indices.size() <= Rank + 1) {
    std::size_t Missing = Rank + 1 - Indices.size();
    Indices.insert(Indices.erase(Dots), Missing, Everything);
    Loads = false;
  }
  // An unknown index may be a slice, or an array that selects a copy.
  if (!Part.HasShape || Indices.size() > Rank ||
      (Part.Laid == Order::Unknown && Rank > 1) ||
      llvm::any_of(Indices, [&](const Value &Each) {
        return Each.Presence || Each.IsTruth ||
               !(Each.is(Kind::Integer) ||
                 (Each.is(Kind::Slice) && Part.IsNumPy));
      }))
    return aliasOf(Array);

  if (!Part.IsStrided) {
    Code Stride = literal(1);
    for (View::Axis *Each : inMemoryOrder(Part)) {
      Each->Extent = Each->Count;
      Each->Stride = hold(Stride);
      Stride = compute(Operator::Multiply, Each->Stride, Each->Count);
    }
  }
  ArrayRef<Value> Rest = Indices;
  Code Offset = literal(0);
  Code Size = literal(1);
  for (View::Axis &Each : Part.Axes) {
    if (!Each.IsDropped && !Rest.empty()) {
      const Value &Next = Rest.consume_front();
      auto Taken = Next.is(Kind::Slice) ? cut(Next, Each.Count)
                                        : std::array{fromEnd(Next, Each.Count),
                                                     literal(1), literal(1)};
      if (!Taken)
        return aliasOf(Array);
      auto [First, Count, Step] = *Taken;
      Offset = compute(Operator::Add, Offset,
                       compute(Operator::Multiply, First, Each.Stride));
      Each.Count = Count;
      Each.Stride = hold(compute(Operator::Multiply, Each.Stride, Step));
      Each.IsDropped = Next.is(Kind::Integer);
      Part.IsStrided |= ir::literalValue(Step) != 1;
    }
    Size = compute(Operator::Multiply, Size, Each.Count);
  }
  const ir::Type *Element = File.typeOf(Part.Type);
  Code First = Make->index(Part.Data, Offset, Part.ItemSize, Element);
  if (Part.shape().empty() && Loads) {
    if (!Part.Type || !Part.Type->isNumeric())
      return Part.Type ? aliasOf(Array) : Value::plain();
    Code Loaded = Make->load(First, Element);
    if (Part.Type->isIntegral())
      return {.Is = Kind::Integer,
              .Type = Part.Type,
              .Number = copy(Loaded, Types.Index)};
    emit(Loaded);
    return Value::real(Part.Type);
  }
  Part.IsPart = true;
  // One element is stored to at once, and keeps the engine out of real loops.
  Part.Data =
      Part.shape().empty() && !Index.is(Kind::Library) ? First : hold(First);
  Part.Size = hold(Size);
  Part.IsStrided =
      !Part.shape().empty() && (Part.IsStrided || !isEvidentlyDense(Part));
  if (!Part.IsStrided) {
    std::erase_if(Part.Axes, std::mem_fn(&View::Axis::IsDropped));
    for (View::Axis &Each : Part.Axes)
      Each = {Each.Count};
  }
  return Value::array(std::move(Part));
}

/// `Whole[...] = New`.
void Lowering::fillArray(const View &Whole, const Value &New) {
  const ir::Type *Element = File.typeOf(Whole.Type);
  if (!Whole.Type || !Whole.Type->isNumeric())
    escape(New);
  if (New.is(Kind::Array))
    readArray(*New.Elements);
  if (!Whole.Type || Whole.IsStrided) {
    if (Whole.Type)
      emit(Make->builtin(Builtin::Fill, Types.Nothing,
                         {Whole.Data,
                          compute(Operator::Minimum, Whole.Size, literal(1)),
                          unknown(Types.Nothing)},
                         Element));
    if (Whole.mayHoldIntegers())
      emit(Make->builtin(Builtin::Forget, Types.Nothing, Whole.Data));
    return;
  }
  bool IsNumber = Element->is(ir::TypeKind::Integer);
  Code Each = IsNumber && New.is(Kind::Integer)
                  ? Make->make(NodeKind::Convert, Element, New.Number)
                  : unknown(Types.Nothing);
  std::optional<Sequence> Items =
      IsNumber && Whole.Axes.size() == 1 ? sequenceOf(New) : std::nullopt;
  auto Fill = [&] {
    emit(Make->builtin(Builtin::Fill, Types.Nothing,
                       {Whole.Data, Whole.Size, Each}, Element));
  };
  if (!Items || !Items->Sample.mayBeInteger()) {
    Fill();
    return;
  }
  // A single item would be repeated.
  emit(Make->action(NodeKind::If,
                    {Make->compare(Operator::Equal, Items->Length, Whole.Size),
                     blockOf([&] { copyItems(*Items, Whole.Data, Element); }),
                     blockOf(Fill)}));
}

void Lowering::readArray(const View &Whole) {
  Code Count = Whole.IsStrided
                   ? compute(Operator::Minimum, Whole.Size, literal(1))
                   : Whole.Size;
  if (Whole.Type)
    emit(Make->builtin(Builtin::Read, Types.Nothing, {Whole.Data, Count},
                       File.typeOf(Whole.Type)));
}

void Lowering::setArrayItem(const Value &Array, const Value &Index,
                            const Value &New) {
  const View &Own = *Array.Elements;
  // Assigning to a slice of a bytearray may change its length.
  if (!Own.IsNumPy && !Index.is(Kind::Integer)) {
    forgetArray(Array);
    return;
  }
  // An array of objects keeps them.
  if (!Own.Type || !Own.Type->isNumeric())
    escape(New);
  Value Part = indexArray(Array, Index, /*Loads=*/false);
  if (!Part.is(Kind::Array) || !Own.Type) {
    if (Own.mayHoldIntegers())
      emit(Make->builtin(Builtin::Forget, Types.Nothing, Own.Data));
  } else if (Part.Elements->Axes.empty() && Own.Type->isNumeric()) {
    const ir::Type *Element = File.typeOf(Own.Type);
    emit(Make->store(Part.Elements->Data,
                     Element->isIntegral() && New.mayBeInteger()
                         ? Make->make(NodeKind::Convert, Element, token(New))
                         : unknown(Element),
                     Element));
  } else {
    fillArray(*Part.Elements, New);
  }
}

/// The type that NumPy 1 and NumPy 2 both give an array and a scalar.
static const Dtype *withScalar(const Dtype *Type, const Value &Scalar) {
  if (!Type)
    return nullptr;
  if (Type->Kind == ir::TypeKind::Bool)
    return Scalar.IsWeak ? Scalar.dtype() : nullptr;
  if (Scalar.isComplex())
    return Type->Size >= 8 && Type->Name != "complex64" && Type->isNumeric()
               ? findDtype("complex128")
               : nullptr;
  if (Scalar.is(Kind::Real) && Type->isIntegral())
    return Type->Size >= 4 ? findDtype("float64") : nullptr;
  // NumPy 2 goes by the type of one of its own scalars, and NumPy 1 does not.
  if (Type->isIntegral() && Scalar.Type && Scalar.Type->Size == 8 &&
      Scalar.Type != Type && Scalar.Type != findDtype("int64"))
    return nullptr;
  bool IsWidest = Type->Name == "int64" || Type->Name == "float64" ||
                  Type->Name == "complex128";
  bool IsSmall = Scalar.IsWeak && Type->Size >= 4 &&
                 !Type->Name.starts_with("u") &&
                 llvm::isInt<32>(Scalar.constant().value_or(0));
  return IsWidest || IsSmall ? Type : nullptr;
}

Value Lowering::computeArray(StringRef Op, const Value &Left,
                             const Value &Right) {
  const Value &Other = Left.is(Kind::Array) ? Right : Left;
  const View &Own = *(Left.is(Kind::Array) ? Left : Right).Elements;
  if (Own.IsNumPy && (Other.is(Kind::List) || Other.is(Kind::Tuple))) {
    Value Converted = convert(Other, nullptr, Order::Rows);
    return Left.is(Kind::Array) ? computeArray(Op, Left, Converted)
                                : computeArray(Op, Converted, Right);
  }
  const View *Second = Other.Elements.get();
  callHarmless({Left, Right}, /*OnlyReads=*/true);
  if (!Own.IsNumPy && Op == "Mult" && Other.is(Kind::Integer)) {
    View Repeated =
        describe(Own.Type, compute(Operator::Multiply, Own.Size, Other.Number));
    Repeated.IsNumPy = false;
    return Value::array(allocateArray(std::move(Repeated)));
  }
  if (Op == "MatMult" && Second)
    return multiplyMatrices(Own, *Second);
  if (!Own.IsNumPy || Op == "MatMult" ||
      !(Other.isNumber() ||
        (Second && Second->IsNumPy && Own.HasShape && Second->HasShape)))
    return Value::plain();
  const Dtype *Type =
      Second ? promote(Own.Type, Second->Type) : withScalar(Own.Type, Other);
  // NumPy 1 takes an array with no axes for a scalar, and NumPy 2 does not.
  if (Second && Own.Type != Second->Type &&
      Own.shape().empty() != Second->shape().empty())
    Type = nullptr;
  std::optional<Operator> Comparison = comparisonNamed(Op);
  if (Comparison)
    Type = Own.Type && Own.Type->isNumeric() ? findDtype("bool") : nullptr;
  else if (Type && Type->isIntegral() && Op == "Div")
    Type = findDtype("float64");
  else if (Type && Type->Kind == ir::TypeKind::Bool)
    Type = nullptr;

  View Model = Own;
  if (Second) {
    std::vector<Code> Long = Own.shape();
    std::vector<Code> Short = Second->shape();
    if (Long.size() < Short.size())
      std::swap(Long, Short);
    // Along each axis they are equal, or one of them is 1.
    for (auto [Mine, Theirs] :
         llvm::zip(llvm::reverse(Long), llvm::reverse(Short)))
      if (ir::literalValue(Theirs) != 1)
        Mine = ir::literalValue(Mine) == 1
                   ? Theirs
                   : compute(Operator::Maximum, Mine, Theirs);
    Model = describe(Type, Long);
    Model.IsGuessed = Own.IsGuessed || Second->IsGuessed;
    Model.Laid = Own.Laid == Second->Laid ? Own.Laid : Order::Unknown;
  }
  Value Made = Value::array(allocateLike(Model, Type));
  auto IsWhole = [](const Value &Each) {
    return Each.is(Kind::Integer) ||
           (Each.Elements && Each.dtype() && Each.dtype()->isIntegral());
  };
  if (!Type || !Type->isIntegral() || (Type->Size < 4 && !Comparison) ||
      !IsWhole(Left) || !IsWhole(Right) ||
      ir::literalValue(Model.Size) > MostElementsComputed)
    return Made;

  // Counts and displacements are computed like this.
  std::optional<Sequence> To = sequenceOf(Made);
  std::optional<Sequence> A = sequenceOf(Left);
  std::optional<Sequence> B = sequenceOf(Right);
  if (!To || Left.is(Kind::Array) != A.has_value() ||
      Right.is(Kind::Array) != B.has_value() ||
      (!Comparison && Op != "Add" && Op != "Sub" && Op != "Mult" &&
       Op != "FloorDiv"))
    return Made;
  Code Scalar = Second ? nullptr : hold(Other.Number);
  Code Length = To->Length;
  if (Second)
    Length = hold(compute(Operator::Minimum, A->Length, B->Length));
  count(Length, [&](Code Index) {
    Code First = A ? token(itemOf(*A, Index)) : Scalar;
    Code Last = B ? token(itemOf(*B, Index)) : Scalar;
    Code Result = Comparison ? Make->make(NodeKind::Convert, To->Element,
                                          compute(*Comparison, First, Last))
                             : arithmetic(Op, First, Last);
    emit(Make->store(element(To->Data, Index, To->Element), Result,
                     To->Element));
  });
  return Made;
}

Value Lowering::reshape(const Value &Array, const Value &Shape) {
  const View &Own = *Array.Elements;
  if (Own.IsStrided || (Own.Laid != Order::Rows && Own.Axes.size() != 1))
    return aliasOf(Array);
  View Made = Own;
  Made.Axes.clear();
  Made.Laid = Order::Rows;
  // An unknown number may be the -1 that stands for the rest.
  std::optional<std::vector<Code>> Counts =
      Shape.is(Kind::Unknown) ? std::nullopt : shapeFrom(Shape);
  Made.HasShape = Counts.has_value();
  if (!Counts)
    return Value::array(std::move(Made));
  Code Given = literal(1);
  for (Code Count : *Counts)
    if (ir::literalValue(Count) != -1)
      Given = compute(Operator::Multiply, Given, Count);
  for (Code Count : *Counts)
    Made.Axes.push_back({hold(ir::literalValue(Count) == -1
                                  ? compute(Operator::Divide, Own.Size, Given)
                                  : Count)});
  return Value::array(std::move(Made));
}

} // namespace mpitidy::frontend::python
