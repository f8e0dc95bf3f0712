#include "lib/frontend/python/models/Scalars.h"

#include "lib/frontend/python/values/Arrays.h"
#include "lib/frontend/python/values/Dtypes.h"

namespace mpitidy::frontend::python {

using ir::TypeKind;

Maybe wholeNumber(Emitter &Emit, const Value &Real) {
  std::int64_t Number = 0;
  if (!Real.Spelled || !Real.Spelled->is(Form::Real) ||
      !llvm::to_integer(Real.Spelled->Text, Number))
    return std::nullopt;
  return Value::natural(Emit.literal(Number));
}

Maybe makeScalar(Emitter &Emit, const Dtype &Type, const Value &From) {
  if (!From.isNumber())
    return std::nullopt;
  if (Type.Kind == TypeKind::Real || Type.Kind == TypeKind::Complex)
    return Value::real(&Type);
  if (!Type.isSigned() || Type.Size < 4)
    return std::nullopt;
  return Value{.Is = Kind::Integer,
               .Type = &Type,
               .Number = Emit.hold(From.is(Kind::Integer) ? From.Number
                                                          : Emit.unknown())};
}

Maybe computeReal(Emitter &Emit, StringRef Name, const Value &From) {
  static constexpr StringRef Elementwise[] = {
      "sqrt", "exp", "log", "log2", "log10", "sin", "cos", "tan", "tanh"};
  static constexpr StringRef Summaries[] = {"sum", "max",  "min",        "mean",
                                            "std", "prod", "linalg.norm"};
  bool IsElementwise = llvm::is_contained(Elementwise, Name);
  if (IsElementwise && !From.isComplex() &&
      (From.is(Kind::Real) || From.is(Kind::Integer)))
    return Value::real(From.dtype() && From.dtype()->Size == 8
                           ? findDtype("float64")
                           : nullptr);
  const View *Own = From.Elements.get();
  if (!Own || !Own->Type || Own->Type->Kind != TypeKind::Real ||
      !(IsElementwise || Name == "abs" || llvm::is_contained(Summaries, Name)))
    return std::nullopt;
  readArray(Emit, *Own);
  return IsElementwise || Name == "abs"
             ? Value::array(allocateLike(Emit, *Own, Own->Type))
             : Value::real(Own->Type);
}

/// `dtype.fields` and `dtype.names`.
static Maybe describeRecord(Environment &Env, const ir::Type &Record,
                            StringRef Name) {
  if (Name != "fields" && Name != "names")
    return std::nullopt;
  Value All = Value::tuple({});
  for (const ir::Field &Each : Record.Fields) {
    All.Items.push_back({.Is = Kind::Text, .Name = Each.Name});
    if (Name == "fields")
      All.Items.push_back(
          Value::tuple({Env.materialize(Value::plain()),
                        Value::natural(Env.Emit.literal(Each.Offset))}));
  }
  return Name == "fields" ? Env.container(Kind::Dictionary, All) : All;
}

Maybe describeDtype(Environment &Env, const Dtype &Type, StringRef Name) {
  auto Text = [](StringRef Spelled) {
    return Value{.Is = Kind::Text, .Name = Spelled};
  };
  if (Name == "itemsize")
    return Value::natural(Env.Emit.literal(Type.Size));
  if (!Type.isNumeric())
    return Type.Record ? describeRecord(Env, *Type.Record, Name) : std::nullopt;
  if (Name == "type")
    return dtypeValue(Env.File, Type);
  if (Name == "name")
    return Text(Type.Name);
  if (Name == "char" || Name == "typecode")
    return Text(Type.Synonyms.take_front());
  if (Name == "kind")
    return Text(Type.Name.take_front());
  return std::nullopt;
}

Maybe testDtype(Environment &Env, StringRef Name, ArrayRef<Value> Given) {
  auto Answer = [&](bool Holds) {
    return Value::truth(Env.Emit.literal(Holds));
  };
  const Dtype *Type =
      Given[0].Elements ? Given[0].Elements->Type : dtypeOf(Env, Given[0]);
  if (!Type)
    return std::nullopt;
  if (Given[0].Elements && (Name == "iscomplexobj" || Name == "isrealobj"))
    return Answer((Type->Kind == TypeKind::Complex) ==
                  (Name == "iscomplexobj"));
  if (Name != "issubdtype" || Given.size() != 2)
    return std::nullopt;
  static constexpr std::pair<StringRef, TypeKind> Families[] = {
      {"numpy.integer", TypeKind::Integer},
      {"numpy.floating", TypeKind::Real},
      {"numpy.complexfloating", TypeKind::Complex}};
  for (auto [Family, Members] : Families)
    if (Given[1].is(Kind::Library, Family))
      return Answer(Type->Kind == Members);
  if (const Dtype *Other = dtypeOf(Env, Given[1]);
      Other && (Type == Other || Type->Name != Other->Name))
    return Answer(Type == Other);
  return std::nullopt;
}

} // namespace mpitidy::frontend::python
