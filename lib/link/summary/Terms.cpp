#include "lib/link/summary/Terms.h"

#include "llvm/ADT/StableHashing.h"

namespace mpitidy::link {

using Kind = Term::Kind;

/// Ranks, neighbours and sizes have short formulas.
constexpr unsigned LongestTerm = 40;

static std::uint64_t hashOf(const Term &Of, std::uint64_t Left,
                            std::uint64_t Right) {
  return llvm::stable_hash_combine({static_cast<std::uint64_t>(Of.Is) << 8U |
                                        static_cast<std::uint64_t>(Of.Op),
                                    Left, Right,
                                    static_cast<std::uint64_t>(Of.Number),
                                    Of.Key, Of.At.Holder + Of.At.Part});
}

TermId Terms::make(Term Made) {
  const Term Left = All[Made.Left];
  const Term Right = All[Made.Right];
  const bool HasTwo = Made.is(Kind::Arithmetic) || Made.is(Kind::Choice);
  if (Made.is(Kind::Unknown) || (HasTwo && (!Made.Left || !Made.Right)) ||
      (Made.is(Kind::Load) && !Made.Left))
    return 0;
  if (Made.is(Kind::Choice) && Made.Left == Made.Right)
    return Made.Left;
  if (Made.is(Kind::Load) && Left.is(Kind::Local))
    return Left.Left;
  if (Made.is(Kind::Offset) && Left.is(Kind::Offset)) {
    Made.Number += Left.Number;
    Made.Left = Left.Left;
  }
  if (Made.is(Kind::Arithmetic) && Made.Op == ir::Operator::Multiply) {
    if (Left.is(Kind::Number) && Left.Number == 1)
      return Made.Right;
    if (Right.is(Kind::Number) && Right.Number == 1)
      return Made.Left;
  }
  const unsigned Length = 1 + (Made.Left ? All[Made.Left].Length : 0) +
                          (Made.Right ? Right.Length : 0);
  // An address keeps its slot and its root however long it is.
  if (Length > LongestTerm && (HasTwo || Made.is(Kind::Load)))
    return 0;
  Made.Length = std::min(Length, LongestTerm);
  auto [Entry, IsNew] =
      Known.try_emplace(hashOf(Made, Made.Left, Made.Right), All.size());
  if (IsNew)
    All.push_back(Made);
  return Entry->second;
}

Term Terms::rootOf(TermId Address) const {
  while (All[Address].is(Kind::Offset) || All[Address].is(Kind::Element))
    Address = All[Address].Left;
  return All[Address];
}

bool Terms::any(TermId Id, llvm::function_ref<bool(const Term &)> Holds) const {
  const Term Top = All[Id];
  return Holds(Top) || (Top.Left && any(Top.Left, Holds)) ||
         (Top.Right && any(Top.Right, Holds));
}

std::uint64_t Terms::digest(TermId Id) const {
  return Id ? hashOf(All[Id], digest(All[Id].Left), digest(All[Id].Right)) : 0;
}

} // namespace mpitidy::link
