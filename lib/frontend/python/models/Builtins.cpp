// Python's built-in functions and its standard library.

#include "lib/frontend/python/lowering/Lowering.h"

namespace mpitidy::frontend::python {

/// The functions that neither change nor keep an array that they are given.
static bool onlyReads(StringRef Name) {
  static constexpr StringRef Readers =
      "abs absolute all allclose amax amin any argmax argmin argsort "
      "array_equal "
      "assert_allclose assert_array_equal bincount bool ceil concatenate cos "
      "count_nonzero cumsum diff dot dumps exp float floor format histogram "
      "hstack "
      "int isclose list log max mean min nonzero norm outer print prod repeat "
      "repr "
      "round save savetxt set sin sorted sqrt std str sum tile tuple unique "
      "vstack "
      "where write";
  return Name.starts_with("math.") || Name.starts_with("logging.") ||
         llvm::is_contained(llvm::split(Readers, ' '), Name.rsplit('.').second);
}

Value Lowering::callLibrary(StringRef Name, const Arguments &Given) {
  auto [Module, Function] = Name.rsplit('.');
  if (Name.starts_with("mpi4py.MPI"))
    return callMpiFunction(Name.drop_front(StringRef("mpi4py.MPI.").size()),
                           Given);
  if (Name == "sys.exit" || Name == "builtins.exit" ||
      Name == "builtins.quit" || Name == "os._exit" || Name == "os.abort") {
    Value None = Value::of(Kind::None);
    const Value *Status = Given.Positional.empty() ? &None : Given.find(0);
    stop(Module == "os" ? nullptr : Status);
    return {};
  }
  Maybe Result;
  if (Given.IsComplete && Module == "builtins")
    Result = callBuiltin(Function, Given);
  else if (Given.IsComplete && Module.starts_with("numpy"))
    Result = callNumPy(Name.split('.').second, Given);
  else if (Name == "array.array" && Given.IsComplete && Given.find(0))
    Result = makeBytes(dtypeOf(*Given.find(0)),
                       Given.find(1) ? *Given.find(1) : Value());
  else if (Name == "itertools.accumulate" && Given.IsComplete)
    Result = runningSums(Given);
  else if (Module == "math" && Given.are(1) && Given.IsComplete)
    Result = Function == "floor" || Function == "ceil"
                 ? round(Function, Given.Positional[0])
                 : computeReal(Function, Given.Positional[0]);
  if (Result) {
    Result->IsWeak |= Module == "math" && Result->is(Kind::Real);
    return *Result;
  }
  if (Name == "time.time" || Name == "time.perf_counter" ||
      Name == "random.random")
    return {.Is = Kind::Real, .IsWeak = true};
  if (Name == "builtins.print" || Name == "builtins.str") {
    for (const Value &Each : Given.all())
      if (Each.is(Kind::Array))
        readArray(*Each.Elements);
    return Value::of(Function == "str" ? Kind::Text : Kind::None);
  }
  // NumPy's functions take their output as a further argument.
  bool HasOutput =
      Given.named("out") ||
      (Module == "numpy" && Given.Positional.size() > 1 &&
       Given.Positional.back().Elements && Function != "allclose" &&
       Function != "array_equal" && Function != "dot");
  Value Unknown = callHarmless(Given.all(), onlyReads(Name) && !HasOutput);
  const Value *Output =
      Name == "numpy.copyto" ? Given.find(0, "dst") : Given.named("out");
  if (Module == "numpy" && Output && Output->Elements && !Output->Presence &&
      !Given.named("where") && Given.IsComplete)
    fillArray(*Output->Elements, Value::plain());
  Unknown.IsPlain |= Module.starts_with("numpy") || Module == "math";
  return Unknown;
}

Maybe Lowering::total(const Value &Whole) {
  Value Held = contentsOf(Whole);
  if (Held.is(Kind::Tuple) && !Whole.is(Kind::Dictionary)) {
    Value Sum = Value::integer(literal(0));
    Sum.IsWeak = true;
    for (const Value &Each : Held.Items)
      Sum = binary("Add", Sum, Each);
    return Sum;
  }
  std::optional<Sequence> All = sequenceOf(Whole);
  if (!All || !All->Element->isIntegral() || !All->Sample.mayBeInteger())
    return std::nullopt;
  Code Sum =
      hold(Make->builtin(Builtin::Sum, Types.Index,
                         {All->Data, All->Length, literal(0)}, All->Element));
  return All->Sample.is(Kind::Integer) ? Value{.Is = Kind::Integer,
                                               .IsWeak = All->Sample.IsWeak,
                                               .Number = Sum}
                                       : Value::plain(Sum);
}

/// `itertools.accumulate`, as a list.
Maybe Lowering::runningSums(const Arguments &Given) {
  const Value *Initial = Given.named("initial");
  if (Given.Positional.size() != 1 || Given.Named.size() != (Initial ? 1 : 0) ||
      (Initial && Initial->constant() != 0))
    return std::nullopt;
  std::optional<Sequence> Items = sequenceOf(Given.Positional[0]);
  if (!Items || !(Items->Sample.is(Kind::Integer) || Items->Sample.IsGathered))
    return std::nullopt;
  Code Leading = literal(Initial ? 1 : 0);
  Value Made =
      newRun(compute(Operator::Add, Items->Length, Leading), {Items->Sample});
  Code Data = sequenceOf(Made)->Data;
  if (Initial)
    emit(Make->store(Data, literal(0), Types.Index));
  emit(Make->builtin(
      Builtin::InclusiveScan, Types.Nothing,
      {Items->Data, Items->Length, element(Data, Leading, Types.Index)},
      Items->Element));
  return container(Kind::List, Made);
}

Maybe Lowering::callBuiltin(StringRef Name, const Arguments &Given) {
  auto Integer = [&](Code Number) {
    return Value{.Is = Kind::Integer, .IsWeak = true, .Number = hold(Number)};
  };
  if (Name == "dict" && Given.Positional.empty())
    return dictionaryOf(Given);
  if (!Given.Named.empty())
    return std::nullopt;
  ArrayRef<Value> All = Given.Positional;
  bool AreIntegers = llvm::all_of(All, std::mem_fn(&Value::mayBeInteger));
  if (Name == "isinstance" && All.size() == 2)
    if (Code Known = isInstance(All[0], All[1]))
      return Value::truth(Known);
  if (Name == "isinstance" || Name == "hasattr")
    return Value::truth(hold(unknown(Types.Truth)));
  if (Name == "complex")
    return Value{
        .Is = Kind::Real, .IsWeak = true, .Type = findDtype("complex")};
  if (Name == "type" || Name == "id")
    return Value();
  if ((Name == "range" || Name == "slice") && !All.empty() && All.size() <= 3) {
    Value Made = Value::of(Name == "range" ? Kind::Range : Kind::Slice);
    Made.Items = {Value::natural(literal(0)), Value(), Integer(literal(1))};
    for (auto [Index, Each] : llvm::enumerate(All)) {
      Value &Item = Made.Items[All.size() == 1 ? 1 : Index];
      Item = Name == "range" ? Integer(token(Each)) : settle(Each);
      Item.IsNatural = Each.is(Kind::Integer) && Each.IsNatural;
    }
    return Made;
  }
  if (Name == "divmod" && All.size() == 2 && AreIntegers) {
    Value Left = settle(All[0]);
    Value Right = settle(All[1]);
    return Value::tuple({settle(binary("FloorDiv", Left, Right)),
                         settle(binary("Mod", Left, Right))});
  }
  if ((Name == "min" || Name == "max") && All.size() == 2 && AreIntegers) {
    Value Extreme =
        Integer(compute(Name == "min" ? Operator::Minimum : Operator::Maximum,
                        token(All[0]), token(All[1])));
    Extreme.IsWeak = All[0].IsWeak && All[1].IsWeak;
    Extreme.IsTruth = All[0].IsTruth && All[1].IsTruth;
    Extreme.IsNatural = All[0].IsNatural && All[1].IsNatural;
    return All[0].is(Kind::Integer) && All[1].is(Kind::Integer)
               ? Extreme
               : Value::plain(Extreme.Number);
  }
  if (All.empty() && Name == "list")
    return container(Kind::List, Value::tuple({}));
  if (All.size() != 1)
    return std::nullopt;

  const Value &Only = All[0];
  if (Name == "len") {
    if (Only.is(Kind::Library, "sys.argv"))
      return Integer(input("len(sys.argv)", {}));
    if (Only.is(Kind::Instance))
      callUnseen(Only);
    Code Length = lengthOf(Only);
    return Value::natural(hold(
        Length ? Length : compute(Operator::Maximum, unknown(), literal(0))));
  }
  if (Name == "int") {
    if (Only.is(Kind::Real) && !Only.Items.empty())
      return Integer(compute(Operator::Divide, Only.Items[0].Number,
                             Only.Items[1].Number));
    if (Maybe Whole = wholeNumber(Only))
      return Whole;
    if (Only.IsOptions)
      return Integer(input("int", Only.Number));
    if (Only.is(Kind::Array))
      readArray(*Only.Elements);
    return Integer(Only.mayBeInteger() ? token(Only) : unknown());
  }
  if (Name == "float" && !Only.is(Kind::Array))
    return Value{.Is = Kind::Real, .IsWeak = true};
  if (Name == "bool")
    return Value::truth(negate(negate(truth(Only))));
  if (Name == "abs" && Only.is(Kind::Integer)) {
    Code Number = hold(Only.Number);
    Value Made =
        Integer(compute(Operator::Maximum, Number,
                        compute(Operator::Subtract, literal(0), Number)));
    Made.IsWeak = Only.IsWeak;
    return Made;
  }
  if (Name == "abs" && Only.is(Kind::Real) && !Only.isComplex())
    return Value{.Is = Kind::Real, .IsWeak = Only.IsWeak, .Type = Only.Type};
  if (Name == "sum")
    return total(Only);
  if (Name == "list")
    return listFrom(Only);
  if (Name == "tuple" && contentsOf(Only).is(Kind::Tuple) &&
      !Only.is(Kind::Dictionary))
    return contentsOf(Only);
  // There is no tuple of a length that only a run can tell; a list will do.
  if (Value Held = contentsOf(Only);
      Name == "tuple" && (Held.is(Kind::Run) || Held.is(Kind::Array)))
    if (std::optional<Sequence> Items = sequenceOf(Only);
        Items && (Items->Sample.is(Kind::Integer) || Items->Sample.IsGathered))
      return listFrom(Only);
  if (Name == "bytearray" || Name == "bytes")
    return makeBytes(findDtype("uint8"), Only);
  return std::nullopt;
}

/// A number that the user chooses, and gives to every rank.
Code Lowering::input(StringRef Name, ArrayRef<Code> From) {
  ir::Node *Made = Make->builtin(Builtin::ParseInput, Types.Index, From);
  Made->Name = Name;
  return Made;
}

} // namespace mpitidy::frontend::python
