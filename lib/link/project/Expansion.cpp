#include "lib/link/project/Expansion.h"

#include "lib/link/summary/ValueTerms.h"

#include "llvm/Support/SaveAndRestore.h"

namespace mpitidy::link {

using Kind = Term::Kind;

/// Accessors and allocators are seldom layered deeper.
constexpr unsigned DeepestCall = 8;

TermId Expansion::rebuild(Term From,
                          llvm::function_ref<TermId(TermId)> Rewrite) {
  From.Left = From.Left ? Rewrite(From.Left) : 0;
  From.Right = From.Right ? Rewrite(From.Right) : 0;
  return Table.make(From);
}

bool Expansion::isNullHandle(TermId Value) const {
  return Table[Value].is(Kind::Constant) &&
         constantWith(Table[Value].Key).Means == mpi::Meaning::Null;
}

/// What stands for both values if one of them only means that there is none.
TermId Expansion::agree(TermId A, TermId B) const {
  auto IsNone = [&](TermId One, TermId Other) {
    return isNullHandle(One) ||
           (Table[One].is(Kind::Number) && Table[One].Number == 0 &&
            Table[Other].is(Kind::Memory));
  };
  if (A == B || IsNone(B, A))
    return A;
  return IsNone(A, B) ? B : 0;
}

/// Whether the literal is what a run without MPI has for that rank or size.
bool Expansion::isSerialValue(TermId Literal, TermId Other) const {
  return Table[Literal].is(Kind::Number) &&
         Table[Other].is(Table[Literal].Number == 0 ? Kind::Rank
                                                    : Kind::Size) &&
         (Table[Literal].Number == 0 || Table[Literal].Number == 1);
}

TermId Expansion::expand(const Definition &In, TermId Own) {
  if (auto [Known, IsNew] = Expanded.try_emplace({&In, Own}, 0); !IsNew)
    return Known->second;
  const Term From = Whole.termsOf(In)[Own];
  TermId Result = 0;
  if (From.is(Kind::Call))
    Result = outputOfCall(In, From.Number, From.Key);
  else if (From.is(Kind::Choice))
    Result = agree(expand(In, From.Left), expand(In, From.Right));
  else
    Result = rebuild(From, [&](TermId Part) { return expand(In, Part); });
  return Expanded[{&In, Own}] = Result;
}

TermId Expansion::outputOfCall(const Definition &In, unsigned Call,
                               unsigned Through) {
  const Definition *Callee = In.Callees[Call].only();
  if (const TermId Known = Callee ? substitute(outputOf(*Callee, Through), In,
                                               In.Own.Calls[Call])
                                  : 0)
    return Known;
  // The function's own opaque values have smaller numbers.
  return Table.make({.Is = Kind::Opaque,
                     .Number = (std::int64_t{Call} + 1) << 32U | Through,
                     .Key = In.Own.Symbol});
}

TermId Expansion::outputOf(const Definition &Callee, unsigned Through) {
  if (Depth >= DeepestCall)
    return 0;
  if (auto [Known, IsNew] = Outputs.try_emplace({&Callee, Through}, 0); !IsNew)
    return Known->second;
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  std::optional<TermId> All;
  auto Add = [&](TermId Value) {
    if (!All || isSerialValue(*All, Value))
      All = Value;
    else if (!isSerialValue(Value, *All))
      All = agree(*All, Value);
  };
  for (const Output &Each : Callee.Own.Outputs)
    if (Each.Through == Through && All != 0U)
      Add(expand(Callee, Each.Value));
  for (auto [Number, Call] : llvm::enumerate(Callee.Own.Calls)) {
    const Resolution &Next = Callee.Callees[Number];
    for (auto [Index, Given] : llvm::enumerate(Call.Arguments)) {
      const Term Passed = Whole.termsOf(Callee)[Given.Value];
      const bool IsRead =
          Next.is(Resolution::Kind::Nothing) ||
          (Next.only() && Next.only()->Does.useOf(Index) == Use::None);
      if (Given.Target && Passed.is(Kind::Parameter) &&
          Passed.Number + 1 == Through && !IsRead && All != 0U)
        Add(outputOfCall(Callee, Number, Index + 1));
    }
  }
  return Outputs[{&Callee, Through}] = All.value_or(0);
}

TermId Expansion::substitute(TermId Expanded, const Definition &In,
                             const CallSummary &Call) {
  const Term From = Table[Expanded];
  if (From.is(Kind::Parameter))
    return From.Number < std::ssize(Call.Arguments)
               ? expand(In, Call.Arguments[From.Number].Value)
               : 0;
  // These are other values in each call.
  if (From.is(Kind::Opaque) || From.is(Kind::Local))
    return 0;
  return rebuild(From, [&](TermId Part) { return substitute(Part, In, Call); });
}

} // namespace mpitidy::link
