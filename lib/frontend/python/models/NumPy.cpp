// NumPy's constructors and methods, and the arrays of the standard library.

#include "lib/frontend/python/lowering/Lowering.h"

namespace mpitidy::frontend::python {

using Order = View::Order;

/// Lists may hold themselves, and so be nested without end.
constexpr std::size_t MostAxes = 8;
constexpr std::size_t MostLeaves = 4096;

const Dtype *Lowering::dtypeOf(const Value &Named) {
  if (Named.Presence)
    return nullptr;
  if (Named.is(Kind::Library) && Named.Type)
    return Named.Type;
  if (!Named.Name)
    return recordOf(Named, /*IsAligned=*/false);
  StringRef Name = *Named.Name;
  if (Named.is(Kind::Library) && !Name.consume_front("numpy.") &&
      !Name.consume_front("builtins."))
    return nullptr;
  return findDtype(Name);
}

Value Lowering::dtypeValue(const Dtype &Type) {
  Value Made = Value::library(File.Strings.save("numpy." + Type.Name));
  Made.Type = &Type;
  return Made;
}

/// An unknown value is taken for a length. If it is a tuple, it still stands
/// for the number of elements.
std::optional<std::vector<Code>> Lowering::shapeFrom(const Value &Given) {
  if (Given.mayBeInteger())
    return {{token(Given)}};
  Value Held = contentsOf(Given);
  if (!Held.is(Kind::Tuple))
    return std::nullopt;
  std::vector<Code> Counts;
  Counts.reserve(Held.Items.size());
  for (const Value &Each : Held.Items)
    Counts.push_back(token(Each));
  return Counts;
}

/// Whether an unknown value that is given as a shape may have several axes.
static bool mayBeTuple(const Value &Shape, const Outline &Text) {
  if (!Shape.is(Kind::Unknown))
    return false;
  if (!Shape.Spelled || Shape.Spelled->is(Form::Binary))
    return !Shape.Spelled || !Shape.Number;
  if (Shape.Spelled->is(Form::Subscript) &&
      (*Shape.Spelled)[1].is(Form::Integer))
    return false;
  StringRef Name = lastName(*Shape.Spelled);
  return Name.empty() || Name.contains_insensitive("shape") ||
         Name.contains_insensitive("dims") || Text.Sequences.contains(Name);
}

View Lowering::describeShaped(const Dtype *Type, const Value &Shape) {
  std::optional<std::vector<Code>> Counts = shapeFrom(Shape);
  View Made = describe(Type, Counts.value_or(std::vector{unknown()}));
  Made.HasShape = Counts && !mayBeTuple(Shape, File.Text);
  if (!Made.HasShape)
    Made.Axes.clear();
  return Made;
}

/// The functions of `numpy.random`, which its generators have as methods.
Maybe Lowering::makeRandom(StringRef Name, const Arguments &Given) {
  // Each with the place of its size among its arguments.
  static constexpr std::pair<StringRef, unsigned> Sized[] = {
      {"random", 0},      {"random_sample", 0}, {"standard_normal", 0},
      {"exponential", 1}, {"uniform", 2},       {"normal", 2},
      {"randint", 2},     {"integers", 2}};
  if (Name == "default_rng" || Name == "RandomState")
    return Value::library("numpy.random");
  const Value *Named = Given.named("dtype");
  const Dtype *Type = Named ? dtypeOf(*Named)
                            : findDtype(Name.contains("int") ? "int" : "float");
  if ((Name == "rand" || Name == "randn") && !Given.Positional.empty())
    return Value::array(
        allocateArray(describeShaped(Type, Value::tuple(Given.Positional))));
  for (auto [Own, Place] : Sized)
    if (const Value *Size = Given.find(Place, "size");
        Name == Own && Size && !Size->is(Kind::None) && !Given.named("out") &&
        Given.Positional.size() <= Place + 1)
      return Value::array(allocateArray(describeShaped(Type, *Size)));
  return std::nullopt;
}

static Order orderOf(const Value *Given, Order Default) {
  if (!Given || Given->is(Kind::None) || Given->is(Kind::Text, "K"))
    return Default;
  if (Given->is(Kind::Text, "C"))
    return Order::Rows;
  return Given->is(Kind::Text, "F") ? Order::Columns : Order::Unknown;
}

/// `zeros`, `ones`, `empty` and `full`, and their `_like` forms.
Maybe Lowering::makeArray(StringRef Name, const Arguments &Given) {
  bool IsLike = Name.consume_back("_like");
  bool IsFull = Name == "full";
  const Value *First = Given.find(0, "shape");
  const Value *Fill = IsFull ? Given.find(1, "fill_value") : nullptr;
  const Value *Named = Given.find(1 + IsFull, "dtype");
  if ((!IsFull && Name != "zeros" && Name != "ones" && Name != "empty") ||
      !First || (IsFull && !Fill) ||
      (IsLike && Given.find(4 + IsFull, "shape")))
    return std::nullopt;
  if (Named && Named->is(Kind::None))
    Named = nullptr;
  const View *Model = IsLike ? First->Elements.get() : nullptr;
  const Dtype *Type = IsFull ? Fill->dtype() : findDtype("float64");
  if (Named || IsLike)
    Type = Named ? dtypeOf(*Named) : nullptr;
  if (Model && !Named)
    Type = Model->Type;

  View Made = Model && Model->HasShape
                  ? describe(Type, Model->shape())
                  : describeShaped(Type, IsLike ? Value() : *First);
  if (Model) {
    Made.Size = Model->Size;
    Made.IsGuessed = Model->IsGuessed;
  }
  if (Model && !Named) {
    Made.ItemSize = Model->ItemSize;
    Made.Datatype = Model->Datatype;
  }
  Made.Laid = orderOf(Given.find(2 + IsFull, "order"),
                      Model ? Model->Laid : Order::Rows);
  Made = allocateArray(std::move(Made));
  if (Name != "empty" && Made.mayHoldIntegers())
    fillArray(Made, IsFull ? *Fill : Value::integer(literal(Name == "ones")));
  return Value::array(std::move(Made));
}

/// A new array with the elements of `From`.
Value Lowering::convert(const Value &From, const Value *Named, Order Laid) {
  if (Named && Named->is(Kind::None))
    Named = nullptr;
  // Nested sequences whose first items say what all are like.
  std::vector<Code> Shape;
  std::vector<Value> Leaves{From};
  bool IsKnown = true;
  while (IsKnown && !Leaves.empty() &&
         (Leaves[0].is(Kind::List) || Leaves[0].is(Kind::Tuple) ||
          Leaves[0].is(Kind::Range))) {
    Shape.push_back(lengthOf(Leaves[0]));
    std::vector<Value> Inner;
    for (const Value &Each : Leaves) {
      Value Held = contentsOf(Each);
      IsKnown &=
          Held.is(Kind::Tuple) || Held.is(Kind::Run) || Held.is(Kind::Range);
      llvm::append_range(Inner, Held.Items);
    }
    Leaves = std::move(Inner);
    IsKnown &= Shape.size() <= MostAxes && Leaves.size() <= MostLeaves;
  }
  const Dtype *Type = Leaves.empty() ? nullptr : Leaves[0].dtype();
  for (const Value &Each : Leaves)
    Type = promote(Type, Each.dtype());
  const View *Inner = Leaves.empty() ? nullptr : Leaves[0].Elements.get();
  if (Inner)
    llvm::append_range(Shape, Inner->shape());
  // An unknown item may be a row.
  bool HasShape = IsKnown && llvm::all_of(Leaves, [](const Value &Each) {
                    return Each.is(Kind::Integer) || Each.is(Kind::Real) ||
                           (Each.Elements && Each.Elements->HasShape);
                  });
  if (Named || !IsKnown)
    Type = Named ? dtypeOf(*Named) : nullptr;
  // A tuple is one record, and an object may be a list.
  if (!From.Elements && Named && !(Type && Type->isNumeric()))
    HasShape = IsKnown = false;
  if (!llvm::all_of(Leaves, std::mem_fn(&Value::isData)) ||
      (Type && !Type->isNumeric() && !From.Elements))
    escape(From);
  // But what other ranks have sent is most often their counts.
  bool IsGuessed = !HasShape && IsKnown && Shape.size() == 1 &&
                   llvm::all_of(Leaves, std::mem_fn(&Value::IsGathered));
  // Integers whose width is not known serve as counts too.
  IsGuessed |= HasShape && !Named && !Type && Shape.size() == 1 &&
               !Leaves.empty() && llvm::all_of(Leaves, [](const Value &Each) {
                 return Each.is(Kind::Integer);
               });
  HasShape |= IsGuessed;
  if (IsGuessed && !Named)
    Type = findDtype("int64");

  View Made = describe(Type, HasShape ? Shape : std::vector{unknown()});
  if (!HasShape)
    Made.Axes.clear();
  Made.HasShape = HasShape;
  Made.Laid = Laid;
  Made.IsGuessed = IsGuessed || (Inner && Inner->IsGuessed);
  if (From.Elements) {
    Made.Size = From.Elements->Size;
    readArray(*From.Elements);
  }
  Made = allocateArray(std::move(Made));
  if (From.is(Kind::Integer) && Made.mayHoldIntegers())
    fillArray(Made, From);
  else if (Type && Type->isIntegral() && Made.Axes.size() == 1)
    if (std::optional<Sequence> Items = sequenceOf(From))
      copyItems(*Items, Made.Data, File.typeOf(Type));
  return Value::array(std::move(Made));
}

/// `array`, and those that copy only if they must.
Value Lowering::asArray(StringRef Name, const Arguments &Given) {
  const Value &From = Given.Positional[0];
  const Value *Named = Name == "copy" ? nullptr : Given.find(1, "dtype");
  if (Named && Named->is(Kind::None))
    Named = nullptr;
  const View *Own = From.Elements.get();
  Order Laid = orderOf(Given.find(Name == "copy" ? 1 : 2, "order"),
                       Own ? Own->Laid : Order::Rows);
  bool NeedsDense = Name == "ascontiguousarray" || Name == "asfortranarray";
  if (NeedsDense)
    Laid = Name == "asfortranarray" ? Order::Columns : Order::Rows;
  const Value *Copying = Given.named("copy");
  if ((Copying && (Name != "array" || Copying->constant() != 1)) ||
      Given.named("ndmin") || (Own && !Own->IsNumPy))
    return aliasOf(From);
  bool KeepsType = !Named || (Own && Own->Type && Own->Type == dtypeOf(*Named));
  bool ChangesType = Own && Own->Type && !KeepsType && dtypeOf(*Named);
  if (Name == "array" || Name == "copy" || ChangesType ||
      (!Own && !From.is(Kind::Unknown)))
    return convert(From, Named, From.is(Kind::Unknown) ? Order::Unknown : Laid);
  if (Own && KeepsType && Laid == Own->Laid && !(NeedsDense && Own->IsStrided))
    return From;

  // It may or may not be a copy. Taken for one, it only hides faults, as long
  // as the numbers in neither are known.
  escape(From);
  if (Own && Own->mayHoldIntegers())
    emit(Make->builtin(Builtin::Forget, Types.Nothing, Own->Data));
  const Dtype *Type = Own ? Own->Type : nullptr;
  if (Named)
    Type = dtypeOf(*Named);
  View Made = Own ? allocateLike(*Own, Type)
                  : allocateArray(describeShaped(Type, Value()));
  Made.Laid = NeedsDense ? Laid : Order::Unknown;
  // Code out of view may change it through the original.
  if (!Own)
    escape(Value::array(Made));
  return Value::array(std::move(Made));
}

Maybe Lowering::arange(const Arguments &Given) {
  if (Given.Positional.empty() || Given.Positional.size() > 3 ||
      llvm::any_of(Given.Positional, std::mem_fn(&Value::isComplex)) ||
      Given.Named.size() > (Given.named("dtype") ? 1 : 0))
    return std::nullopt;
  auto All = [&](function_ref<bool(const Value &)> Holds) {
    return llvm::all_of(Given.Positional, Holds);
  };
  const Dtype *Type = nullptr;
  if (const Value *Named = Given.named("dtype"))
    Type = dtypeOf(*Named);
  else if (All([](const Value &Each) { return Each.is(Kind::Integer); }))
    Type = findDtype("int64");
  else if (!All([](const Value &Each) {
             return !Each.is(Kind::Real) || !Each.IsWeak;
           }))
    Type = findDtype("float64");
  Arguments Bounds;
  for (const Value &Each : Given.Positional)
    Bounds.Positional.push_back(wholeNumber(Each).value_or(Each));
  if (!llvm::all_of(Bounds.Positional, std::mem_fn(&Value::mayBeInteger)))
    return Value::array(allocateArray(describe(Type, unknown())));
  Value Range = *callBuiltin("range", Bounds);
  Range.IsNatural = Given.Positional.size() == 1;
  View Made = allocateArray(describe(Type, lengthOf(Range)));
  if (!Type || !Type->isIntegral())
    return Value::array(std::move(Made));
  if (Range.Items[2].constant() == 1)
    emit(Make->builtin(Builtin::Iota, Types.Nothing,
                       {Made.Data, Made.Size, Range.Items[0].Number},
                       File.typeOf(Type)));
  else
    copyItems(*sequenceOf(Range), Made.Data, File.typeOf(Type));
  return Value::array(std::move(Made));
}

/// `cumsum`, which widens small integers.
Maybe Lowering::accumulate(const Value &From, const Value *Named) {
  if (Named) {
    Maybe Sums = accumulate(From, nullptr);
    return Sums ? Maybe(convert(*Sums, Named, Order::Rows)) : std::nullopt;
  }
  if (const View *Own = From.Elements.get();
      Own && Own->Type && Own->Type->isNumeric() && !Own->Type->isIntegral()) {
    readArray(*Own);
    return Value::array(allocateArray(describe(Own->Type, Own->Size)));
  }
  std::optional<Sequence> Items = sequenceOf(From);
  if (!Items || !Items->Element->Signed ||
      !(Items->Sample.is(Kind::Integer) || Items->Sample.IsGathered))
    return std::nullopt;
  View Made = allocateArray(describe(
      findDtype(From.dtype() == findDtype("longlong") ? "longlong" : "int64"),
      Items->Length));
  Code Scan =
      Make->builtin(Builtin::InclusiveScan, Types.Nothing,
                    {Items->Data, Items->Length, Made.Data}, Items->Element);
  emit(Scan);
  // Sums that are read in one place only can be changed for its sake.
  const Tree *Whole = Active.Statement;
  if (From.Spelled && From.Spelled->is(Form::Name) && Whole &&
      (Whole->is(Form::Expression) ||
       ((*Whole)[0].Children.size() == 1 && (*Whole)[0][0].is(Form::Target) &&
        File.Text.Mentions.lookup((*Whole)[0][0].Text) == 1)))
    Drafted.FixRanges[Scan] = From.where();
  // The numbers serve as displacements, but may be reals for all that is known.
  Made.IsGuessed =
      Items->Sample.IsGathered || (From.Elements && From.Elements->IsGuessed);
  return Value::array(std::move(Made));
}

Maybe Lowering::callNumPy(StringRef Name, const Arguments &Given) {
  static constexpr StringRef Converters[] = {
      "array", "asarray", "ascontiguousarray", "asfortranarray", "copy"};
  static constexpr StringRef Methods[] = {"reshape", "ravel", "transpose"};
  ArrayRef<Value> All = Given.Positional;
  if (Maybe Made = makeArray(Name, Given))
    return Made;
  if (Name == "arange")
    return arange(Given);
  if (Name.consume_front("random."))
    return makeRandom(Name, Given);
  if (All.empty())
    return std::nullopt;
  // `np.float` and `np.int` were Python's own types.
  if (const Dtype *Type = findDtype(Name);
      Type && Given.are(1) && Name != "float" && Name != "int")
    return makeScalar(*Type, All[0]);
  if (Maybe Assembled = assemble(Name, Given))
    return Assembled;
  if (Maybe Answer = testDtype(Name, All))
    return Answer;
  if (Maybe Real = Given.are(1) ? computeReal(Name, All[0]) : std::nullopt)
    return Real;
  if (llvm::is_contained(Converters, Name))
    return asArray(Name, Given);
  // Unlike the method, the function takes an order after the shape.
  if (llvm::is_contained(Methods, Name) && All[0].is(Kind::Array) &&
      All.size() <= 2)
    return callArrayMethod(All[0], Name, {All.drop_front(), Given.Named});
  if (Name == "dtype") {
    const Value *Aligned = Given.find(1, "align");
    const Dtype *Type = dtypeOf(All[0]);
    if (All[0].is(Kind::List) && Aligned)
      Type = Aligned->constant() ? recordOf(All[0], Aligned->constant() != 0)
                                 : nullptr;
    return Type ? Maybe(dtypeValue(*Type)) : std::nullopt;
  }
  if (Given.are(2) && Name == "dot" && All[0].Elements && All[1].Elements &&
      !All[0].Elements->shape().empty())
    return computeArray("MatMult", All[0], All[1]);
  const Value *Named = Given.named("dtype");
  if (Named &&
      (Name == "loadtxt" || Name == "fromfile" || Name == "fromiter") &&
      !Given.named("unpack")) {
    callHarmless(Given.all(), /*OnlyReads=*/false);
    return Value::array(
        allocateArray(describeShaped(dtypeOf(*Named), Value())));
  }
  if (Given.are(1) && Name == "sum") {
    Maybe Sum = total(All[0]);
    if (Sum && Sum->IsWeak) {
      Sum->Type = Sum->dtype();
      Sum->IsWeak = false;
    }
    return Sum;
  }
  if (Name == "cumsum" && All.size() == 1 &&
      Given.Named.size() == (Named ? 1 : 0))
    return accumulate(All[0], Named);

  bool IsComplex =
      Name == "linspace" &&
      llvm::any_of(All.take_front(2), std::mem_fn(&Value::isComplex));
  const Dtype *Real =
      Named ? dtypeOf(*Named) : findDtype(IsComplex ? "complex" : "float");
  std::optional<std::vector<Code>> Shape;
  if ((Name == "eye" || Name == "identity") && All.size() == 1 &&
      !Given.named("M") && !Given.named("order"))
    Shape = std::vector(2, hold(token(All[0])));
  else if (Name == "linspace" && Given.find(2, "num") && All.size() >= 2 &&
           All.size() <= 3 && !Given.named("retstep") &&
           llvm::all_of(All.take_front(2), std::mem_fn(&Value::IsWeak)))
    Shape = shapeFrom(*Given.find(2, "num"));
  if (Shape)
    return Value::array(allocateArray(describe(Real, *Shape)));
  return std::nullopt;
}

Value Lowering::callArrayMethod(const Value &Array, StringRef Name,
                                const Arguments &Given) {
  static constexpr StringRef Readers[] = {
      "all", "any",  "argmax", "argmin",  "cumsum",  "decode", "dot",
      "max", "mean", "min",    "prod",    "tobytes", "tofile", "tolist",
      "std", "sum",  "item",   "nonzero", "flatten", "copy"};
  const View &Own = *Array.Elements;
  std::vector<Value> All = Given.all();
  All.push_back(Array);
  if (Name == "tolist" && Own.Type && Own.Type->isIntegral() &&
      sequenceOf(Array))
    return listFrom(Array);
  if (!Own.IsNumPy || Name == "resize") {
    if (!llvm::is_contained(Readers, Name))
      forgetArray(Array,
                  Own.IsNumPy ? Value::plain() : makeBytes(Own.Type, Value()));
    return callHarmless(All, llvm::is_contained(Readers, Name));
  }
  if (Name == "copy")
    return convert(Array, nullptr,
                   orderOf(Given.find(0, "order"), Order::Rows));
  if (Name == "astype" && Given.find(0, "dtype") &&
      !Given.find(0, "dtype")->is(Kind::None) && !Given.find(4, "copy"))
    return convert(Array, Given.find(0, "dtype"),
                   orderOf(Given.find(1, "order"), Own.Laid));
  if (Name == "reshape" && Given.Named.empty() && !Given.Positional.empty())
    return reshape(Array, Given.are(1) ? Given.Positional[0]
                                       : Value::tuple(Given.Positional));
  if (Name == "fill" && Given.are(1)) {
    fillArray(Own, Given.Positional[0]);
    return Value::of(Kind::None);
  }
  Maybe Result;
  if (Given.are(0)) {
    Value Flat = Value::integer(literal(-1));
    if (Name == "ravel")
      Result = reshape(Array, Flat);
    else if (Name == "flatten")
      Result = reshape(convert(Array, nullptr, Order::Rows), Flat);
    else if (Name == "transpose")
      Result = arrayAttribute(Array, "T");
    else if (Name == "sum" && Own.mayHoldIntegers())
      Result = total(Array);
    else
      Result = computeReal(Name, Array);
  }
  if (Name == "cumsum" && Given.Positional.empty() &&
      Given.Named.size() == (Given.named("dtype") ? 1 : 0))
    Result = accumulate(Array, Given.named("dtype"));
  return Result ? *Result
                : callHarmless(All, llvm::is_contained(Readers, Name) &&
                                        !Given.named("out"));
}

/// An `array.array`, a `bytearray` or `bytes`.
Value Lowering::makeBytes(const Dtype *Type, const Value &From) {
  if (!Type)
    return Value::plain();
  std::optional<Sequence> Items =
      From.Elements ? std::nullopt : sequenceOf(From);
  Code Length = Items ? Items->Length : unknown();
  if (From.is(Kind::Integer))
    Length = From.Number;
  else if (From.Elements && !From.Elements->IsNumPy && Type->Size == 1 &&
           From.Elements->Type == Type)
    Length = From.Elements->Size;
  View Made = describe(Type, Length);
  Made.IsNumPy = false;
  Made = allocateArray(std::move(Made));
  if (Items)
    copyItems(*Items, Made.Data, File.typeOf(Type));
  return Value::array(std::move(Made));
}

} // namespace mpitidy::frontend::python
