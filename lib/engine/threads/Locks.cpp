#include "lib/engine/threads/Locks.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::engine {

/// Each pair of a signal and a wait costs a search of the order.
constexpr std::size_t MostPairs = 20000;

static const ir::Type TurnType{.Kind = ir::TypeKind::Integer, .Size = 8};

bool mayExclude(const Holdings &One, const Holdings &Other) {
  return llvm::any_of(One, [&](const Holding &Mine) {
    return llvm::any_of(Other, [&](const Holding &Theirs) {
      return mayBeSamePlace(Mine.Lock, Theirs.Lock);
    });
  });
}

void Locks::begin() {
  if (!Table)
    Table = &Heap.create(Object::Kind::Heap, nullptr);
  suspend();
  Known.clear();
  Released.clear();
  Handovers.clear();
  Signals.clear();
  Waits.clear();
}

llvm::IntrusiveRefCntPtr<Contents> Locks::suspend() {
  llvm::IntrusiveRefCntPtr<Contents> Held =
      Heap.peek(*Table) ? Heap.contents(*Table) : nullptr;
  Heap.begin(*Table, {}, Cell::of(Value::integer(0)));
  return Held;
}

void Locks::resume(llvm::IntrusiveRefCntPtr<Contents> Held) {
  if (Heap.peek(*Table))
    Heap.Now.Objects[Table->Id] = std::move(Held);
}

static Value slotOf(Object *Table, std::size_t Index) {
  return Value::pointer(Table,
                        static_cast<std::int64_t>(Index) * TurnType.Size);
}

void Locks::set(std::size_t Index, std::int64_t Turn) {
  Heap.store(slotOf(Table, Index), Value::integer(Turn), TurnType, nullptr);
}

Holdings Locks::held() const {
  Holdings Found;
  for (auto [Index, Lock] : llvm::enumerate(Known))
    if (const auto Turn = Heap.load(slotOf(Table, Index), TurnType).constant();
        Turn != 0)
      Found.push_back({Lock, Turn.value_or(0)});
  return Found;
}

static std::size_t indexOf(llvm::ArrayRef<Value> All, const Value &Lock) {
  return llvm::find_if(All,
                       [&](const Value &Each) { return Each.sameAs(Lock); }) -
         All.begin();
}

void Locks::acquire(const Value &Lock, const Strand &By) {
  const std::size_t Index = indexOf(Known, Lock);
  if (Index == Known.size()) {
    Known.push_back(Lock);
    Released.emplace_back();
  }
  await(Lock, By);
  for (auto [Other, Last] : llvm::zip_equal(Known, Released))
    if (Last && mayBeSamePlace(Lock, Other))
      Handovers.emplace_back(*Last, Waits.back().When[0]);
  set(Index, ++Turns);
}

void Locks::release(const Value &Lock, const Strand &By) {
  const std::size_t Index = indexOf(Known, Lock);
  // The lock was taken before the threads began, or in code that was stepped
  // over.
  if (Index == Known.size() ||
      Heap.load(slotOf(Table, Index), TurnType).constant() == 0) {
    signal(Lock, By);
    Threads.passOpaque(By);
    return;
  }
  Released[Index] = Threads.step(By)[0];
  set(Index, 0);
}

void Locks::signal(const Value &Flag, const Strand &By) {
  Signals.push_back({Flag, Threads.step(By)});
}

void Locks::await(const Value &Flag, const Strand &By) {
  Waits.push_back({Flag, Threads.step(By)});
}

bool Locks::mayBeFor(const Touch &Wait, const Touch &Signal) {
  if (Wait.At.is(Value::Kind::Pointer) && Signal.At.is(Value::Kind::Pointer))
    return mayBeSamePlace(Wait.At, Signal.At);
  // Threads that all receive before they send do not wait for each other.
  return Wait.At.Is == Signal.At.Is && (Wait.When[0].By != Signal.When[0].By ||
                                        Signal.When[0] < Wait.When[0]);
}

bool Locks::orderSignals() {
  if (Signals.size() * Waits.size() > MostPairs)
    return false;
  std::set<std::pair<Event, Event>> Edges;
  for (const Touch &Signal : Signals)
    for (const Touch &Wait : Waits)
      if (mayBeFor(Wait, Signal))
        for (const Event From : Signal.When)
          for (const Event To : Wait.When)
            if (!Order.precedes(To, From) && !Order.precedes(From, To))
              Edges.emplace(From, To);
  for (auto [From, To] : Edges)
    Order.order(From, To);
  return true;
}

void Locks::orderTurns() {
  for (auto [From, To] : Handovers)
    Order.order(From, To);
}

} // namespace mpitidy::engine
