#include "lib/frontend/python/models/Assembly.h"

#include "lib/frontend/python/values/Arrays.h"
#include "lib/frontend/python/values/Lists.h"

namespace mpitidy::frontend::python {

/// Joins integers in one dimension, as programs do to make displacements.
static Maybe concatenate(Environment &Env, ArrayRef<Value> Parts) {
  Emitter &Emit = Env.Emit;
  std::vector<Sequence> All;
  const Dtype *Type = nullptr;
  Code Length = Emit.literal(0);
  bool IsGuessed = false;
  for (const Value &Each : Parts) {
    Value Whole =
        Each.is(Kind::Integer) ? Value::tuple({Env.materialize(Each)}) : Each;
    std::optional<Sequence> Items = sequenceOf(Env, Whole);
    if (!Items || !Items->ItemType.is(Kind::Integer))
      return std::nullopt;
    const Dtype *Own = (Each.Elements ? Each : Items->ItemType).dtype();
    Type = All.empty() ? Own : promote(Type, Own);
    IsGuessed |= Each.Elements && Each.Elements->IsGuessed;
    Length = Emit.apply(Operator::Add, Length, Items->Length);
    All.push_back(*Items);
  }
  if (!Type)
    return std::nullopt;
  View Made = allocateArray(Emit, describeArray(Emit, Type, Length));
  Made.IsGuessed = IsGuessed;
  Code Done = Emit.literal(0);
  for (const Sequence &Each : All) {
    copyItems(Emit, Each, Emit.element(Made.Data, Done, Env.Types.of(Type)),
              Env.Types.of(Type));
    Done = Emit.apply(Operator::Add, Done, Each.Length);
  }
  return Value::array(std::move(Made));
}

/// A new array with all the elements of the parts. It has a shape only if
/// `KeepsOneAxis` is set and each part has one axis.
static Maybe stackArrays(Environment &Env, ArrayRef<Value> Parts,
                         bool KeepsOneAxis) {
  Emitter &Emit = Env.Emit;
  const Dtype *Type = Parts.empty() ? nullptr : Parts[0].dtype();
  Code Size = Emit.literal(0);
  for (const Value &Each : Parts) {
    const View *Own = Each.Elements.get();
    if (!Own || Own->IsGuessed)
      return std::nullopt;
    Type = promote(Type, Own->Type);
    Size = Emit.apply(Operator::Add, Size, Own->Size);
    KeepsOneAxis &= Own->shape().size() == 1;
  }
  if (!Type)
    return std::nullopt;
  Env.Outside.callHarmless(Parts, /*OnlyReads=*/true);
  View Made = describeArray(Emit, Type, Size);
  if (!KeepsOneAxis) {
    Made.Axes.clear();
    Made.HasShape = false;
    Made.Layout = View::Order::Unknown;
  }
  return Value::array(allocateArray(Emit, std::move(Made)));
}

/// `tile` and `repeat` of a number, or of an array with one axis.
static Maybe repeatArray(Environment &Env, const Value &Unit,
                         const Value &Times) {
  Emitter &Emit = Env.Emit;
  const View *Own = Unit.Elements.get();
  if (!Times.is(Kind::Integer) || !Unit.dtype() ||
      (Own && (Own->shape().size() != 1 || Own->IsGuessed)))
    return std::nullopt;
  View Made = allocateArray(
      Emit, describeArray(Emit, Unit.dtype(),
                          Emit.apply(Operator::Multiply, Times.Number,
                                     Own ? Own->Size : Emit.literal(1))));
  if (Own)
    readArray(Emit, *Own);
  else if (Made.mayHoldIntegers())
    fillArray(Env, Made, Unit);
  return Value::array(std::move(Made));
}

Maybe assemble(Environment &Env, StringRef Name, const Arguments &Given) {
  static constexpr StringRef Stackers[] = {"vstack", "stack", "column_stack"};
  ArrayRef<Value> All = Given.Positional;
  if (!Given.Named.empty())
    return std::nullopt;
  if (Value Parts = Env.contentsOf(All[0]);
      Given.are(1) && Parts.is(Kind::Tuple)) {
    if (llvm::is_contained(Stackers, Name))
      return stackArrays(Env, Parts.Items, /*KeepsOneAxis=*/false);
    if (Name == "concatenate" || Name == "hstack") {
      Maybe Numbers = concatenate(Env, Parts.Items);
      return Numbers ? Numbers
                     : stackArrays(Env, Parts.Items, /*KeepsOneAxis=*/true);
    }
  }
  if (Given.are(2) && Name == "append")
    return concatenate(Env, All);
  if (Given.are(3) && Name == "insert" && All[1].constant() == 0 &&
      All[0].dtype() == findDtype("int64"))
    return concatenate(Env, {All[2], All[0]});
  if (Given.are(2) && (Name == "tile" || Name == "repeat"))
    return repeatArray(Env, All[0], All[1]);
  if (Given.are(2) && (Name == "array_split" || Name == "split") &&
      All[1].is(Kind::Integer))
    return Env.container(Kind::List,
                         newDynamicList(Env.Emit, All[1].Number,
                                        {Env.Outside.callHarmless(
                                            All[0], /*OnlyReads=*/false)}));
  return std::nullopt;
}

} // namespace mpitidy::frontend::python
