#include "lib/frontend/python/lowering/Iteration.h"

#include "lib/frontend/python/lowering/Expressions.h"
#include "lib/frontend/python/lowering/Lowering.h"
#include "lib/frontend/python/lowering/Names.h"
#include "lib/frontend/python/tables/Limits.h"
#include "lib/frontend/python/values/Lists.h"
#include "lib/frontend/python/values/Tokens.h"

namespace mpitidy::frontend::python {

Iteration iterationByIndex(Lowering &L, const Value &Items, Code Length) {
  return {std::nullopt, L.Emit.hold(Length), [&L, Items](Code Index) {
            return getSubscript(L, Items, Value::natural(Index));
          }};
}

Iteration iterationOver(Lowering &L, const Value &Iterable) {
  requireObject(L.Env, Iterable);
  Value Held = L.Env.contentsOf(Iterable);
  if (Held.is(Kind::Tuple) && !Iterable.is(Kind::Dictionary) &&
      Held.Items.size() <= limits::UnrolledItems)
    return {Held.Items};
  // A loop does not need a negative length to be clamped to zero.
  Held.IsNatural = Held.is(Kind::Range);
  if (Held.is(Kind::Range))
    return {std::nullopt, L.Emit.hold(lengthOf(L.Env, Held)),
            [&L, Held](Code Index) { return rangeItem(L.Emit, Held, Index); }};
  Code Length = lengthOf(L.Env, Iterable);
  if (Length && !Held.is(Kind::Text) && !Iterable.is(Kind::Dictionary))
    return iterationByIndex(L, Iterable, Length);
  // It may be a generator, which runs the program's own code.
  bool IsPlain = Held.isData();
  bool Runs = !IsPlain && !Iterable.is(Kind::List);
  L.Outside.escape(Iterable);
  auto Next = [&L, IsPlain, Runs, Origin = Iterable.Spelled,
               Where = Iterable.where()](Code) {
    llvm::SaveAndRestore Named(L.Emit.NameHere, Where);
    if (Runs)
      L.Outside.callUnseen({});
    return Value{.IsPlain = IsPlain, .Origin = Origin};
  };
  return {std::nullopt, nullptr, Next, Iterable.Spelled};
}

Iteration iterationOver(Lowering &L, const Tree &Iterable) {
  bool Counts = Iterable.is(Form::Call) && Iterable.Children.size() == 2 &&
                Iterable[0].is(Form::Name, "enumerate");
  bool Zips = Iterable.is(Form::Call) && Iterable.Children.size() > 1 &&
              Iterable[0].is(Form::Name, "zip");
  if (!(Counts || Zips) || !lookUp(L, Iterable[0].Text).is(Kind::Library) ||
      llvm::any_of(Iterable.Children, [](const Tree &Each) {
        return Each.is(Form::Starred) || Each.is(Form::Keyword);
      }))
    return iterationOver(L, L.Env.materialize(evaluate(L, Iterable)));

  std::vector<Iteration> Parts;
  for (const Tree &Each : llvm::drop_begin(Iterable.Children))
    Parts.push_back(iterationOver(L, Each));
  auto Row = [&L, Parts, Counts](Code Index) {
    std::vector<Value> Items(Counts, Value::natural(Index));
    for (const Iteration &Each : Parts)
      Items.push_back(L.Env.materialize(
          Each.Items ? listItem(L.Env, Value::tuple(*Each.Items),
                                Value::integer(Index))
                     : Each.At(Index)));
    return Value::tuple(std::move(Items));
  };
  Code Length = nullptr;
  for (const Iteration &Each : Parts) {
    Code Own =
        Each.Items ? L.Emit.literal(std::ssize(*Each.Items)) : Each.Length;
    if (!Own)
      return {std::nullopt, nullptr, Row, Each.Origin};
    Length = Length ? L.Emit.apply(Operator::Minimum, Length, Own) : Own;
  }
  if (llvm::any_of(Parts, [](const Iteration &Each) { return !Each.Items; }))
    return {std::nullopt, L.Emit.hold(Length), Row};
  std::vector<Value> Rows;
  Rows.reserve(Length->number());
  for (std::int64_t Index = 0; Index < Length->number(); ++Index)
    Rows.push_back(Row(L.Emit.literal(Index)));
  return {Rows};
}

} // namespace mpitidy::frontend::python
