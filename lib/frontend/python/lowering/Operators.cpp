#include "lib/frontend/python/lowering/Operators.h"

#include "lib/frontend/python/emission/Arithmetic.h"
#include "lib/frontend/python/lowering/Expressions.h"
#include "lib/frontend/python/values/Arrays.h"
#include "lib/frontend/python/values/Joins.h"
#include "lib/frontend/python/values/Lists.h"
#include "lib/frontend/python/values/Tokens.h"

namespace mpitidy::frontend::python {

/// The dtype of an operation on two numbers, or null unless all versions of
/// NumPy agree.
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

Value binaryOperator(Lowering &L, StringRef Op, const Value &Left,
                     const Value &Right) {
  Emitter &Emit = L.Emit;
  auto Either = [&](Kind Is) { return Left.is(Is) || Right.is(Is); };
  if (Either(Kind::Instance))
    return L.Outside.callUnseen({Left, Right});
  if (Left.is(Kind::Text) || Right.is(Kind::Text)) {
    if (Right.is(Kind::Array))
      readArray(Emit, *Right.Elements);
    bool IsRepeated = Op == "Mult" && Left.Number && Right.Number;
    return Value::of(Kind::Text, IsRepeated
                                     ? Emit.apply(Operator::Multiply,
                                                  Left.Number, Right.Number)
                                     : nullptr);
  }
  // An unknown left side may be a format.
  requireObject(L.Env, Left);
  if (Op != "Mod")
    requireObject(L.Env, Right);
  if (Either(Kind::Array))
    return L.Library.arrayOperator(L, Op, Left, Right);
  if (Maybe Combined = combineLists(L.Env, Op, Left, Right))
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
    if (Code Result = integerOperator(Emit, Op, tokenOf(Emit, Left),
                                      tokenOf(Emit, Right), AreNatural))
      return MayBeReal
                 ? Value{.IsPlain = true, .IsComputed = true, .Number = Result}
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
      Made.Items = {L.Env.materialize(Left), L.Env.materialize(Right)};
    Made.Number = Made.Items.empty() ? tokenFrom(Emit, {Left, Right})
                                     : tokenFrom(Emit, Made.Items);
    return Made;
  }
  L.Outside.callHarmless({Left, Right}, /*OnlyReads=*/true);
  if (Left.mayBeNumber() && Right.mayBeNumber())
    return {.IsPlain = true,
            .IsComputed = true,
            .Number = tokenFrom(Emit, {Left, Right})};
  return {.IsPlain = !Either(Kind::List) && !Either(Kind::Tuple)};
}

Value unaryOperator(Lowering &L, StringRef Op, const Value &Operand) {
  if (Operand.is(Kind::Array) && Op != "USub")
    return L.Outside.callHarmless(Operand, /*OnlyReads=*/true);
  Value From = Value::integer(L.Emit.literal(Op == "Invert" ? -1 : 0));
  From.IsWeak = true;
  return binaryOperator(L, Op == "UAdd" ? "Add" : "Sub", From, Operand);
}

static Value comparison(Lowering &L, StringRef Op, const Value &Left,
                        const Value &Right) {
  Emitter &Emit = L.Emit;
  Environment &Env = L.Env;
  if (comparisonNamed(Op) && ((Left.is(Kind::Array) && Right.isNumber()) ||
                              (Left.isNumber() && Right.is(Kind::Array))))
    return L.Library.arrayOperator(L, Op, Left, Right);
  if (Op == "NotIn" || Op == "IsNot" || Op == "NotEq") {
    Value Opposite =
        comparison(L, Op == "IsNot" ? "Is" : Op.drop_front(3), Left, Right);
    return Opposite.IsTruth ? Value::truth(Emit.negate(Opposite.Number))
                            : Opposite;
  }
  if (Op == "Is")
    return Value::truth(areEqual(Env, Left, Right));
  if (Left.is(Kind::Array) || Right.is(Kind::Array))
    return L.Outside.callHarmless({Left, Right}, /*OnlyReads=*/true);
  if (Op == "Eq")
    return Value::truth(areEqual(Env, Left, Right));
  if (Op == "In") {
    Value Held = Env.contentsOf(Right);
    if (!Held.is(Kind::Tuple) || Right.is(Kind::Dictionary))
      return Value::truth(Emit.unknown(L.Types.Truth));
    Value Wanted = Env.materialize(Left);
    Code Any = Emit.literal(0);
    for (const Value &Each : Held.Items)
      Any = shortCircuit(Env, Any, false,
                         [&] { return areEqual(Env, Wanted, Each); });
    return Value::truth(Any);
  }
  requireObject(Env, Left);
  requireObject(Env, Right);
  Operator Order = *comparisonNamed(Op);
  if (Left.mayBeInteger() && Right.mayBeInteger())
    return Value::truth(
        Emit.apply(Order, tokenOf(Emit, Left), tokenOf(Emit, Right)));
  // The order of tokens is not that of reals, so the engine must not see it.
  auto AsReal = [&](const Value &Side) {
    const ir::Type *Real = L.Types.of(findDtype("float64"));
    return Side.Number && Side.mayBeNumber()
               ? Emit.make(NodeKind::Convert, Real, Side.Number)
               : Emit.unknown(Real);
  };
  return Value::truth(Emit.compare(Order, AsReal(Left), AsReal(Right)));
}

Value compareChain(Lowering &L, const Tree &Chain, const Value &Left,
                   std::size_t Link) {
  Environment &Env = L.Env;
  Value Right = evaluate(L, Chain[Link][0]);
  if (Link + 1 == Chain.Children.size())
    return comparison(L, Chain[Link].Text, Left, Right);
  Right = Env.materialize(Right);
  return Value::truth(shortCircuit(
      Env, truthOf(Env, comparison(L, Chain[Link].Text, Left, Right)), true,
      [&] { return truthOf(Env, compareChain(L, Chain, Right, Link + 1)); }));
}

} // namespace mpitidy::frontend::python
