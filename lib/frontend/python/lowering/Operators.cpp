// Arithmetic and comparisons.

#include "lib/frontend/python/lowering/Lowering.h"

namespace mpitidy::frontend::python {

/// Python's has the sign of the divisor.
Code Lowering::modulo(Code Left, Code Right) {
  Code Truncated = compute(Operator::Remainder, Left, Right);
  return compute(Operator::Remainder, compute(Operator::Add, Truncated, Right),
                 Right);
}

/// Null for an operator whose result on integers is not followed.
Code Lowering::arithmetic(StringRef Op, Code Left, Code Right,
                          bool AreNatural) {
  static constexpr std::pair<StringRef, Operator> Plain[] = {
      {"Add", Operator::Add},           {"Sub", Operator::Subtract},
      {"Mult", Operator::Multiply},     {"LShift", Operator::ShiftLeft},
      {"RShift", Operator::ShiftRight}, {"BitAnd", Operator::BitAnd},
      {"BitOr", Operator::BitOr},       {"BitXor", Operator::BitXor}};
  for (auto [Name, Same] : Plain)
    if (Op == Name)
      return compute(Same, Left, Right);
  std::int64_t Exponent = ir::literalValue(Right).value_or(-1);
  if (Op == "Pow" && ir::literalValue(Left) == 2 && !ir::literalValue(Right))
    return compute(Operator::ShiftLeft, literal(1), Right);
  if (Op == "Pow" && Exponent >= 0 && Exponent < 63) {
    Code Power = literal(1);
    for (Left = hold(Left); Exponent > 0; --Exponent)
      Power = compute(Operator::Multiply, Left, Power);
    return Power;
  }
  if (Op != "Mod" && Op != "FloorDiv")
    return nullptr;
  if (AreNatural)
    return compute(Op == "Mod" ? Operator::Remainder : Operator::Divide, Left,
                   Right);
  Left = hold(Left);
  Right = hold(Right);
  Code Rest = modulo(Left, Right);
  return Op == "Mod" ? Rest
                     : compute(Operator::Divide,
                               compute(Operator::Subtract, Left, Rest), Right);
}

/// The dtype of a result of two numbers, where all versions of NumPy agree.
static const Dtype *resultType(StringRef Op, const Value &Left,
                               const Value &Right) {
  for (const Value *Each : {&Left, &Right})
    if (const Dtype *Own = Each->dtype();
        !Own || (Own->Size < 8 && !Each->IsTruth) || Own->Name == "uint64" ||
        Own->Name == "complex64")
      return nullptr;
  const Dtype *Type = promote(Left.dtype(), Right.dtype());
  return Op == "Div" && Type->isIntegral() ? findDtype("float64") : Type;
}

Value Lowering::binary(StringRef Op, const Value &Left, const Value &Right) {
  auto Either = [&](Kind Is) { return Left.is(Is) || Right.is(Is); };
  if (Either(Kind::Instance))
    return callUnseen({Left, Right});
  if (Left.is(Kind::Text) || Right.is(Kind::Text)) {
    if (Right.is(Kind::Array))
      readArray(*Right.Elements);
    bool IsRepeated = Op == "Mult" && Left.Number && Right.Number;
    return Value::of(Kind::Text, IsRepeated ? compute(Operator::Multiply,
                                                      Left.Number, Right.Number)
                                            : nullptr);
  }
  if (Either(Kind::Array))
    return computeArray(Op, Left, Right);
  if (Maybe Combined = combineLists(Op, Left, Right))
    return *Combined;
  bool IsWeak = Left.IsWeak && Right.IsWeak;
  bool IsComplex = Left.isComplex() || Right.isComplex();
  const Dtype *Type =
      IsWeak && !IsComplex ? nullptr : resultType(Op, Left, Right);
  if (Left.mayBeInteger() && Right.mayBeInteger()) {
    bool AreNatural = Left.IsNatural && Right.IsNatural;
    // A negative power is a real.
    bool MayBeReal = Either(Kind::Unknown) ||
                     (Op == "Pow" && !Right.IsNatural && !Right.constant());
    if (Code Result = arithmetic(Op, token(Left), token(Right), AreNatural))
      return MayBeReal
                 ? Value::plain(Result)
                 : Value{.Is = Kind::Integer,
                         .IsWeak = IsWeak,
                         .IsTruth = Left.IsTruth && Right.IsTruth &&
                                    Op.starts_with("Bit"),
                         .IsNatural = Op == "Mod" ? Right.IsNatural
                                                  : AreNatural && Op != "Sub",
                         .Type = Type,
                         .Number = Result};
  }
  // A root of a negative number is complex.
  bool IsRoot = Op == "Pow" && Left.constant().value_or(0) < 0;
  if (Left.isNumber() && Right.isNumber() && (Type || !IsComplex) && !IsRoot &&
      (Op == "Div" || Either(Kind::Real))) {
    Value Made{.Is = Kind::Real, .IsWeak = IsWeak, .Type = Type};
    // `int(n / 2)` is common, so a quotient of integers is remembered.
    if (Op == "Div" && !Either(Kind::Real))
      Made.Items = {settle(Left), settle(Right)};
    return Made;
  }
  callHarmless({Left, Right}, /*OnlyReads=*/true);
  return {.IsPlain = !Either(Kind::List) && !Either(Kind::Tuple)};
}

Value Lowering::unary(StringRef Op, const Value &Operand) {
  if (Operand.is(Kind::Array) && Op != "USub")
    return callHarmless(Operand, /*OnlyReads=*/true);
  Value From = Value::integer(literal(Op == "Invert" ? -1 : 0));
  From.IsWeak = true;
  return binary(Op == "UAdd" ? "Add" : "Sub", From, Operand);
}

Code Lowering::equal(const Value &Left, const Value &Right) {
  if (Left.is(Kind::None) || Right.is(Kind::None))
    return isNone(Left.is(Kind::None) ? Right : Left);
  auto IsText = [](const Value &Each) {
    return Each.is(Kind::Text) && Each.Name && !Each.Presence;
  };
  if (IsText(Left) && IsText(Right)) {
    auto Either = [&](StringRef Name) {
      return Left.Name == Name || Right.Name == Name;
    };
    return Either(NotMain) && !Either("__main__")
               ? unknown(Types.Truth)
               : literal(Left.Name == Right.Name);
  }
  for (auto [Text, Other] : {std::pair(&Left, &Right), {&Right, &Left}}) {
    if (IsText(*Text) && Other->is(Kind::Integer))
      return literal(0);
    if (IsText(*Text) && Other->is(Kind::Unknown))
      return compute(Operator::Equal,
                     pure(("== " + *Text->Name).str(), token(*Other)),
                     literal(0));
  }
  if ((Left.is(Kind::Library) || Right.is(Kind::Library)) && dtypeOf(Left) &&
      dtypeOf(Right))
    return literal(dtypeOf(Left)->Name == dtypeOf(Right)->Name);
  // A request may have become null under another of its names.
  auto IsNumbered = [](const Value &Each) {
    return Each.mayBeInteger() ||
           (Each.is(Kind::Handle) && Each.Handle != HandleKind::Request);
  };
  if (IsNumbered(Left) && IsNumbered(Right))
    return compute(Operator::Equal, token(Left), token(Right));
  return unknown(Types.Truth);
}

std::optional<Operator> Lowering::comparisonNamed(StringRef Op) {
  static constexpr std::pair<StringRef, Operator> All[] = {
      {"Eq", Operator::Equal},   {"NotEq", Operator::NotEqual},
      {"Lt", Operator::Less},    {"LtE", Operator::LessEqual},
      {"Gt", Operator::Greater}, {"GtE", Operator::GreaterEqual}};
  for (auto [Name, Same] : All)
    if (Op == Name)
      return Same;
  return std::nullopt;
}

Value Lowering::compare(StringRef Op, const Value &Left, const Value &Right) {
  if (comparisonNamed(Op) && ((Left.is(Kind::Array) && Right.isNumber()) ||
                              (Left.isNumber() && Right.is(Kind::Array))))
    return computeArray(Op, Left, Right);
  if (Op == "NotIn" || Op == "IsNot" || Op == "NotEq") {
    Value Opposite =
        compare(Op == "IsNot" ? "Is" : Op.drop_front(3), Left, Right);
    return Opposite.IsTruth ? Value::truth(negate(Opposite.Number)) : Opposite;
  }
  if (Op == "Is")
    return Value::truth(equal(Left, Right));
  if (Left.is(Kind::Array) || Right.is(Kind::Array))
    return callHarmless({Left, Right}, /*OnlyReads=*/true);
  if (Op == "Eq")
    return Value::truth(equal(Left, Right));
  if (Op == "In") {
    Value Held = contentsOf(Right);
    if (!Held.is(Kind::Tuple) || Right.is(Kind::Dictionary))
      return Value::truth(unknown(Types.Truth));
    Value Wanted = settle(Left);
    Code Any = literal(0);
    for (const Value &Each : Held.Items)
      Any = conjoin(Any, false, [&] { return equal(Wanted, Each); });
    return Value::truth(Any);
  }
  Operator Order = *comparisonNamed(Op);
  if (Left.mayBeInteger() && Right.mayBeInteger())
    return Value::truth(compute(Order, token(Left), token(Right)));
  Code Real = unknown(File.typeOf(findDtype("float64")));
  return Value::truth(Make->compare(Order, Real, Real));
}

Value Lowering::compareChain(const Tree &Chain, const Value &Left,
                             std::size_t Link) {
  Value Right = evaluate(Chain[Link][0]);
  if (Link + 1 == Chain.Children.size())
    return compare(Chain[Link].Text, Left, Right);
  Right = settle(Right);
  return Value::truth(
      conjoin(truth(compare(Chain[Link].Text, Left, Right)), true,
              [&] { return truth(compareChain(Chain, Right, Link + 1)); }));
}

} // namespace mpitidy::frontend::python
