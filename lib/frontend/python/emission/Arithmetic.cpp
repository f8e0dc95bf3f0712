#include "lib/frontend/python/emission/Arithmetic.h"

namespace mpitidy::frontend::python {

/// Python's remainder has the sign of the divisor.
static Code modulo(Emitter &Emit, Code Left, Code Right) {
  Code Truncated = Emit.apply(Operator::Remainder, Left, Right);
  return Emit.apply(Operator::Remainder,
                    Emit.apply(Operator::Add, Truncated, Right), Right);
}

Code integerOperator(Emitter &Emit, StringRef Op, Code Left, Code Right,
                     bool AreNatural) {
  static constexpr std::pair<StringRef, Operator> Plain[] = {
      {"Add", Operator::Add},           {"Sub", Operator::Subtract},
      {"Mult", Operator::Multiply},     {"LShift", Operator::ShiftLeft},
      {"RShift", Operator::ShiftRight}, {"BitAnd", Operator::BitAnd},
      {"BitOr", Operator::BitOr},       {"BitXor", Operator::BitXor}};
  for (auto [Name, Same] : Plain)
    if (Op == Name)
      return Emit.apply(Same, Left, Right);
  std::int64_t Exponent = ir::literalValue(Right).value_or(-1);
  if (Op == "Pow" && ir::literalValue(Left) == 2 && !ir::literalValue(Right))
    return Emit.apply(Operator::ShiftLeft, Emit.literal(1), Right);
  if (Op == "Pow" && Exponent >= 0 && Exponent < 63) {
    Code Power = Emit.literal(1);
    for (Left = Emit.hold(Left); Exponent > 0; --Exponent)
      Power = Emit.apply(Operator::Multiply, Left, Power);
    return Power;
  }
  if (Op != "Mod" && Op != "FloorDiv")
    return nullptr;
  if (AreNatural)
    return Emit.apply(Op == "Mod" ? Operator::Remainder : Operator::Divide,
                      Left, Right);
  Left = Emit.hold(Left);
  Right = Emit.hold(Right);
  Code Rest = modulo(Emit, Left, Right);
  return Op == "Mod"
             ? Rest
             : Emit.apply(Operator::Divide,
                          Emit.apply(Operator::Subtract, Left, Rest), Right);
}

std::optional<Operator> comparisonNamed(StringRef Op) {
  static constexpr std::pair<StringRef, Operator> All[] = {
      {"Eq", Operator::Equal},   {"NotEq", Operator::NotEqual},
      {"Lt", Operator::Less},    {"LtE", Operator::LessEqual},
      {"Gt", Operator::Greater}, {"GtE", Operator::GreaterEqual}};
  for (auto [Name, Same] : All)
    if (Op == Name)
      return Same;
  return std::nullopt;
}

} // namespace mpitidy::frontend::python
