#include "lib/engine/threads/Sharing.h"

#include "lib/engine/Limits.h"

namespace mpitidy::engine {

void Sharing::begin() {
  ObjectsSeen = Heap.objects().size();
  Births.clear();
  Loaded.clear();
  Stored.clear();
}

Sharing::Birth Sharing::claim(const Object &Made, const Strand &Maker) {
  return std::exchange(Births[&Made], {&Maker, ++Lives});
}

void Sharing::claimNew(const Strand &Maker) {
  for (; ObjectsSeen < Heap.objects().size(); ++ObjectsSeen)
    if (const Object &Each = Heap.objects()[ObjectsSeen];
        !Each.IsShared && !Births.contains(&Each))
      claim(Each, Maker);
}

void Sharing::mark(const Integer &Number, Spread By) {
  for (const Term &Each : Number.terms())
    for (const Symbol *Factor : Each.factors())
      if (By != Spread::ByIteration || Factor->Id >= FirstSymbol)
        Marked.try_emplace(Factor, By);
}

void Sharing::noteLoad(const Value &From, const ir::Type &Ty) {
  if (birthOf(*From.Target).Maker)
    return;
  const Value Held = Heap.load(From, Ty);
  const Symbol *Read =
      Held.Target ? Held.Target->Address : Held.number().symbol();
  if (Read && Read->By == Symbol::Rule::Other)
    Loaded.try_emplace(Read, From);
}

static std::int64_t keyOf(const Value &Pointer) {
  return std::max<std::int64_t>(Pointer.Number.constant().value_or(-1), -1);
}

void Sharing::noteStore(const Value &To) {
  Stored.insert({To.Target, keyOf(To)});
}

Spread Sharing::spreadOf(const Symbol &Of, unsigned Depth) const {
  if (const auto Known = Marked.find(&Of); Known != Marked.end())
    return Known->second;
  if (Depth > limits::SymbolDepth)
    return Spread::ByThread;
  if (Of.By != Symbol::Rule::Free && Of.By != Symbol::Rule::Other)
    return std::max(spreadOf(Of.Left, Depth + 1),
                    Of.Right.isLost() ? Spread::Same
                                      : spreadOf(Of.Right, Depth + 1));
  if (Of.Id < FirstSymbol)
    return Spread::Same;
  const auto Source = Loaded.find(&Of);
  if (Source == Loaded.end())
    return Spread::ByThread;
  const Value &From = Source->second;
  if (Stored.contains({From.Target, -1}) ||
      Stored.contains({From.Target, keyOf(From)}))
    return Spread::ByThread;
  const Symbol *Base =
      From.Target->is(Object::Kind::Foreign) ? From.Target->Address : nullptr;
  return std::max(spreadOf(From.Number, Depth + 1),
                  Base ? spreadOf(*Base, Depth + 1) : Spread::Same);
}

Spread Sharing::spreadOf(const Integer &Number, unsigned Depth) const {
  Spread Most = Number.isLost() ? Spread::ByThread : Spread::Same;
  for (const Term &Each : Number.terms())
    for (const Symbol *Factor : Each.factors())
      Most = std::max(Most, spreadOf(*Factor, Depth));
  return Most;
}

} // namespace mpitidy::engine
