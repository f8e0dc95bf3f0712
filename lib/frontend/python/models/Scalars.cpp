// What libraries say about numbers and types, where programs branch on it or
// size their buffers by it.

#include "lib/frontend/python/lowering/Lowering.h"

namespace mpitidy::frontend::python {

using ir::TypeKind;

/// `math.floor` and `math.ceil` of a quotient of integers.
Maybe Lowering::round(StringRef Name, const Value &Quotient) {
  if (!Quotient.is(Kind::Real) || Quotient.Items.empty() ||
      (Name != "floor" && Name != "ceil"))
    return std::nullopt;
  const Value &Divisor = Quotient.Items[1];
  if (Name == "floor")
    return binary("FloorDiv", Quotient.Items[0], Divisor);
  return unary("USub",
               binary("FloorDiv", unary("USub", Quotient.Items[0]), Divisor));
}

/// A literal such as `1e6`, as an integer.
Maybe Lowering::wholeNumber(const Value &Real) {
  std::int64_t Number = 0;
  if (!Real.Spelled || !Real.Spelled->is(Form::Real) ||
      !llvm::to_integer(Real.Spelled->Text, Number))
    return std::nullopt;
  return Value::natural(literal(Number));
}

/// A dtype that is called on a number: `np.int32(n)`.
Maybe Lowering::makeScalar(const Dtype &Type, const Value &From) {
  if (!From.isNumber())
    return std::nullopt;
  if (Type.Kind == TypeKind::Real || Type.Kind == TypeKind::Complex)
    return Value::real(&Type);
  if (!Type.isSigned() || Type.Size < 4)
    return std::nullopt;
  return Value{.Is = Kind::Integer,
               .Type = &Type,
               .Number =
                   hold(From.is(Kind::Integer) ? From.Number : unknown())};
}

/// The functions of `math` and NumPy that yield one real, or as many as they
/// are given.
Maybe Lowering::computeReal(StringRef Name, const Value &From) {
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
  readArray(*Own);
  return IsElementwise || Name == "abs"
             ? Value::array(allocateLike(*Own, Own->Type))
             : Value::real(Own->Type);
}

/// An attribute of a dtype.
Maybe Lowering::describeDtype(const Dtype &Type, StringRef Name) {
  auto Text = [](StringRef Spelled) {
    return Value{.Is = Kind::Text, .Name = Spelled};
  };
  if (Name == "itemsize")
    return Value::natural(literal(Type.Size));
  if (!Type.isNumeric())
    return Type.Record ? describeRecord(*Type.Record, Name) : std::nullopt;
  if (Name == "type")
    return dtypeValue(Type);
  if (Name == "name")
    return Text(Type.Name);
  if (Name == "char" || Name == "typecode")
    return Text(Type.Synonyms.take_front());
  if (Name == "kind")
    return Text(Type.Name.take_front());
  return std::nullopt;
}

/// NumPy's `iscomplexobj`, `isrealobj` and `issubdtype`.
Maybe Lowering::testDtype(StringRef Name, ArrayRef<Value> Given) {
  auto Answer = [&](bool Holds) { return Value::truth(literal(Holds)); };
  const Dtype *Type =
      Given[0].Elements ? Given[0].Elements->Type : dtypeOf(Given[0]);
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
  if (const Dtype *Other = dtypeOf(Given[1]);
      Other && (Type == Other || Type->Name != Other->Name))
    return Answer(Type == Other);
  return std::nullopt;
}

/// Null if it is not known.
Code Lowering::isInstance(const Value &Object, const Value &Class) {
  static constexpr std::pair<StringRef, Kind> Classes[] = {
      {"numpy.ndarray", Kind::Array},
      {"builtins.list", Kind::List},
      {"builtins.dict", Kind::Dictionary},
      {"builtins.str", Kind::Text}};
  // `MPI.IN_PLACE` passes for an array with no shape.
  if (Object.is(Kind::Unknown) || Object.is(Kind::Library) ||
      (Object.Elements && !Object.Elements->HasShape))
    return nullptr;
  for (auto [Name, Is] : Classes) {
    if (!Class.is(Kind::Library, Name))
      continue;
    if (!Object.is(Is) || (Object.Elements && !Object.Elements->IsNumPy))
      return literal(0);
    return negate(isNone(Object));
  }
  return nullptr;
}

} // namespace mpitidy::frontend::python
