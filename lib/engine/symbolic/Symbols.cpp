#include "lib/engine/symbolic/Symbols.h"

namespace mpitidy::engine {

using ir::Operator;
using Rule = Symbol::Rule;

Interval rangeOf(const ir::Type &Ty) {
  if (Ty.is(ir::TypeKind::Bool))
    return {0, 1};
  bool Unsigned = Ty.is(ir::TypeKind::Integer) && !Ty.Signed;
  return Unsigned ? Interval::atLeast(0) : Interval();
}

Symbol &Symbols::create(Interval Range) {
  Symbol &Made = All.emplace_back();
  Made.Id = All.size();
  Made.Range = Range;
  if (Origins)
    Origins->record(Made, Origins->Current);
  return Made;
}

Gate &Symbols::createGate() {
  Gate &Made = Gates.emplace_back();
  Made.Selector = &create({0, 1});
  return Made;
}

const Symbol &Symbols::createChoice(Choice Between, Interval Range) {
  Symbol &Made = create(Range);
  Made.Chosen = &Choices.emplace_back(std::move(Between));
  return Made;
}

Integer Symbols::intern(const Key &Wanted, Interval Range, bool IsInput) {
  if (Wanted.Left.isLost() || Wanted.Right.isLost())
    return fresh(Range);
  const std::uint64_t Hash = llvm::hash_combine(
      Wanted.By, Wanted.Tag, Wanted.Left.hash(), Wanted.Right.hash());
  // The largest numbers are no keys of a `DenseMap`.
  for (std::uint64_t Place = Hash >> 1U;; ++Place) {
    auto &[Tag, Known] = Interned[Place];
    if (!Known) {
      Symbol &Made = create(Range);
      Made.By = Wanted.By;
      Made.Left = Wanted.Left;
      Made.Right = Wanted.Right;
      Made.IsInput = IsInput;
      Tag = Wanted.Tag;
      Known = &Made;
    }
    if (Tag == Wanted.Tag && Known->By == Wanted.By &&
        Known->Left == Wanted.Left && Known->Right == Wanted.Right)
      return Integer(*Known);
  }
}

Integer Symbols::function(std::uint64_t Tag, const Integer &Left,
                          const Integer &Right, Interval Range, bool IsInput) {
  return intern({Rule::Free, Tag, Left, Right}, Range, IsInput);
}

Integer Symbols::derive(Rule By, const Integer &Left, const Integer &Right) {
  // Tests of one input are related in ways that `Constraints` can follow. A
  // quotient or a remainder is not, so a branch on it may not be free to go
  // either way.
  bool IsTest = By == Rule::IsZero || By == Rule::IsNatural;
  return intern({By, 0, Left, Right}, IsTest ? Interval{0, 1} : Interval(),
                IsTest && Left.isInput());
}

Integer Symbols::isZero(const Integer &Value) {
  if (std::optional<std::int64_t> Known = Value.constant())
    return Integer(*Known == 0).with(Value.traits() & (FromSize | FromRank));
  return derive(Rule::IsZero, Value, 0)
      .with(Value.traits() & (FromSize | FromRank));
}

Integer Symbols::isNatural(const Integer &Value) {
  if (std::optional<std::int64_t> Known = Value.constant())
    return *Known >= 0;
  return derive(Rule::IsNatural, Value, 0);
}

Integer Symbols::divide(bool Remainder, const Integer &Left,
                        const Integer &Right) {
  Integer Exact = Left.exactlyDividedBy(Right);
  if (!Exact.isLost())
    return Remainder ? 0 : Exact;
  std::optional<std::int64_t> A = Left.constant();
  std::optional<std::int64_t> B = Right.constant();
  if (A && B && *B != 0 && *B != -1)
    return Remainder ? *A % *B : *A / *B;
  return derive(Remainder ? Rule::Remainder : Rule::Quotient, Left, Right);
}

Integer Symbols::combineBits(Operator Op, const Integer &Left,
                             const Integer &Right) {
  std::optional<std::int64_t> A = Left.constant();
  std::optional<std::int64_t> B = Right.constant();
  bool SmallShift = B && *B >= 0 && *B < 63;
  if (Op == Operator::ShiftLeft && SmallShift)
    return Left * (std::int64_t{1} << *B);
  if (Op == Operator::ShiftRight && SmallShift && A)
    return *A >> *B;
  if (A && B && Op == Operator::BitAnd)
    return *A & *B;
  if (A && B && Op == Operator::BitOr)
    return *A | *B;
  if (A && B && Op == Operator::BitXor)
    return *A ^ *B;
  return intern({Rule::Other, static_cast<unsigned>(Op), Left, Right}, {},
                false);
}

Integer Symbols::compute(Operator Op, const Integer &Left,
                         const Integer &Right) {
  switch (Op) {
  case Operator::Add:
    return Left + Right;
  case Operator::Subtract:
    return Left - Right;
  case Operator::Multiply:
    return Left * Right;
  case Operator::Divide:
  case Operator::Remainder:
    return divide(Op == Operator::Remainder, Left, Right);
  case Operator::Minimum:
  case Operator::Maximum: {
    bool Least = Op == Operator::Minimum;
    if (std::optional<std::int64_t> Gap = (Left - Right).constant())
      return (*Gap < 0) == Least ? Left : Right;
    return derive(Least ? Rule::Minimum : Rule::Maximum, Left, Right);
  }
  case Operator::Equal:
    return isZero(Left - Right);
  case Operator::NotEqual:
    return 1 - isZero(Left - Right);
  case Operator::Less:
    return isNatural(Right - Left - 1);
  case Operator::LessEqual:
    return isNatural(Right - Left);
  case Operator::Greater:
    return isNatural(Left - Right - 1);
  case Operator::GreaterEqual:
    return isNatural(Left - Right);
  default:
    return combineBits(Op, Left, Right);
  }
}

Integer Symbols::apply(Operator Op, const Integer &Left, const Integer &Right) {
  Integer Result = compute(Op, Left, Right);
  if (Result.isLost())
    Result = fresh();
  Result = Result.with(Left.traits() | Right.traits());
  if (Op >= Operator::Equal)
    return Result.without(~(FromSize | FromRank));
  // Bytes over bytes is a number of elements; a part of a size may well fit.
  if (Op == Operator::Divide || Op == Operator::Remainder)
    return Result.without(FromSizeOf);
  return Result;
}

} // namespace mpitidy::engine
