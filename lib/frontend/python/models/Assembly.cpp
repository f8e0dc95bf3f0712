// NumPy's functions that join, repeat, split and multiply arrays.

#include "lib/frontend/python/lowering/Lowering.h"

namespace mpitidy::frontend::python {

/// Only for integers in one dimension, as displacements are.
Maybe Lowering::concatenate(ArrayRef<Value> Parts) {
  std::vector<Sequence> All;
  const Dtype *Type = nullptr;
  Code Length = literal(0);
  bool IsGuessed = false;
  for (const Value &Each : Parts) {
    Value Whole = Each.is(Kind::Integer) ? Value::tuple({settle(Each)}) : Each;
    std::optional<Sequence> Items = sequenceOf(Whole);
    if (!Items || !Items->Sample.is(Kind::Integer))
      return std::nullopt;
    const Dtype *Own = (Each.Elements ? Each : Items->Sample).dtype();
    Type = All.empty() ? Own : promote(Type, Own);
    IsGuessed |= Each.Elements && Each.Elements->IsGuessed;
    Length = compute(Operator::Add, Length, Items->Length);
    All.push_back(*Items);
  }
  if (!Type)
    return std::nullopt;
  View Made = allocateArray(describe(Type, Length));
  Made.IsGuessed = IsGuessed;
  Code Done = literal(0);
  for (const Sequence &Each : All) {
    copyItems(Each, element(Made.Data, Done, File.typeOf(Type)),
              File.typeOf(Type));
    Done = compute(Operator::Add, Done, Each.Length);
  }
  return Value::array(std::move(Made));
}

/// A new array with all the elements of the parts. Only a line has a shape.
Maybe Lowering::stack(ArrayRef<Value> Parts, bool KeepsLines) {
  const Dtype *Type = Parts.empty() ? nullptr : Parts[0].dtype();
  Code Size = literal(0);
  for (const Value &Each : Parts) {
    const View *Own = Each.Elements.get();
    if (!Own || Own->IsGuessed)
      return std::nullopt;
    Type = promote(Type, Own->Type);
    Size = compute(Operator::Add, Size, Own->Size);
    KeepsLines &= Own->shape().size() == 1;
  }
  if (!Type)
    return std::nullopt;
  callHarmless(Parts, /*OnlyReads=*/true);
  View Made = describe(Type, Size);
  if (!KeepsLines) {
    Made.Axes.clear();
    Made.HasShape = false;
    Made.Laid = View::Order::Unknown;
  }
  return Value::array(allocateArray(std::move(Made)));
}

/// `tile` and `repeat` of a number or of a line.
Maybe Lowering::repeat(const Value &Unit, const Value &Times) {
  const View *Own = Unit.Elements.get();
  if (!Times.is(Kind::Integer) || !Unit.dtype() ||
      (Own && (Own->shape().size() != 1 || Own->IsGuessed)))
    return std::nullopt;
  View Made = allocateArray(
      describe(Unit.dtype(), compute(Operator::Multiply, Times.Number,
                                     Own ? Own->Size : literal(1))));
  if (Own)
    readArray(*Own);
  else if (Made.mayHoldIntegers())
    fillArray(Made, Unit);
  return Value::array(std::move(Made));
}

/// `Left @ Right`, for vectors and matrices.
Value Lowering::multiplyMatrices(const View &Left, const View &Right) {
  std::vector<Code> Rows = Left.shape();
  std::vector<Code> Columns = Right.shape();
  const Dtype *Type = promote(Left.Type, Right.Type);
  if (!Type || Left.IsGuessed || Right.IsGuessed || Rows.empty() ||
      Rows.size() > 2 || Columns.empty() || Columns.size() > 2)
    return Value::plain();
  Rows.pop_back();
  llvm::append_range(Rows, llvm::drop_begin(Columns));
  if (Rows.empty())
    return Type->isIntegral() ? Value::plain() : Value::real(Type);
  return Value::array(allocateArray(describe(Type, Rows)));
}

Maybe Lowering::assemble(StringRef Name, const Arguments &Given) {
  static constexpr StringRef Stackers[] = {"vstack", "stack", "column_stack"};
  ArrayRef<Value> All = Given.Positional;
  if (!Given.Named.empty())
    return std::nullopt;
  if (Value Parts = contentsOf(All[0]); Given.are(1) && Parts.is(Kind::Tuple)) {
    if (llvm::is_contained(Stackers, Name))
      return stack(Parts.Items, /*KeepsLines=*/false);
    if (Name == "concatenate" || Name == "hstack") {
      Maybe Numbers = concatenate(Parts.Items);
      return Numbers ? Numbers : stack(Parts.Items, /*KeepsLines=*/true);
    }
  }
  if (Given.are(2) && Name == "append")
    return concatenate(All);
  if (Given.are(3) && Name == "insert" && All[1].constant() == 0 &&
      All[0].dtype() == findDtype("int64"))
    return concatenate({All[2], All[0]});
  if (Given.are(2) && (Name == "tile" || Name == "repeat"))
    return repeat(All[0], All[1]);
  if (Given.are(2) && (Name == "array_split" || Name == "split") &&
      All[1].is(Kind::Integer))
    return container(
        Kind::List,
        newRun(All[1].Number, {callHarmless(All[0], /*OnlyReads=*/false)}));
  return std::nullopt;
}

} // namespace mpitidy::frontend::python
