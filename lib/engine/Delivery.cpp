// What is known of the data that a call receives.

#include "lib/engine/Call.h"
#include "lib/engine/Layout.h"
#include "lib/engine/Runtime.h"

namespace mpitidy::engine {

/// Sizes and options are broadcast a few at a time.
constexpr std::int64_t MostNumbersBroadcast = 64;
constexpr std::int64_t MostBytesSearched = 1024;

void Runtime::broadcast(const Call &Made, const Footprint &Data) {
  if (Data.Rule->Moves != mpi::Transfer::Flow::Broadcast || !Planned.Shared ||
      Made.Comm != Bound || Made.Called.Runs != mpi::Mode::Blocking)
    return;
  Broadcasts::Stack Place(Made.Context.Stack.vec());
  Place.push_back(&Made.Site);
  std::optional<unsigned> &Before =
      BroadcastsMade.try_emplace(Place, 0).first->second;
  if (!Made.Context.IsOnlyPath)
    Before.reset();
  if (!Before)
    return;
  unsigned Number = (*Before)++;

  const ir::Type *Element = Data.Memory.Element;
  std::optional<std::int64_t> Root = Made.number(mpi::Role::Root).constant();
  if (!Root || !Element || !Element->is(ir::TypeKind::Integer) ||
      Data.Blocks.empty() || !Data.Type || !Data.Type->Predefined ||
      Data.Type->Size != Element->Size)
    return;
  std::int64_t Count = Data.Blocks[0].Count.constant().value_or(0);
  std::vector<Broadcasts::Number> &Sent =
      Planned.Shared->Sent[{Place, Number, *Root}];
  for (std::int64_t Index = 0; Index < std::min(Count, MostNumbersBroadcast);
       ++Index) {
    Value At = Data.Buffer->Holds.movedBy(Index * Element->Size);
    if (Made.isRoot() == true) {
      Integer Held = Heap.load(At, *Element).number();
      bool IsInput = Held.symbol() && Held.isInput();
      Sent.push_back(
          {Made.range(Held), Held.traits(), IsInput ? Held.symbol()->Id : 0});
    } else if (Index < std::ssize(Sent) &&
               (Sent[Index].Range.isSingle() || Sent[Index].InputId)) {
      const Broadcasts::Number &Arrived = Sent[Index];
      Integer Held = Arrived.Range.isSingle()
                         ? Arrived.Range.Low
                         : Heap.Algebra.function(0, Arrived.InputId, -1,
                                                 Arrived.Range, true);
      Heap.store(At, Value::integer(Held.with(Arrived.Traits)), *Element,
                 &Made.Site);
    }
  }
}

void Runtime::markStrayPointers(const Call &Made, const Footprint &Received) {
  const ir::Type *Record = Received.Memory.Element;
  const mpi::Constant *Named =
      Received.Type ? Received.Type->Predefined : nullptr;
  if (Received.Sends || Received.Matters != Significance::Sure || !Named ||
      Named->Size != 1 || Received.isPlaced() || !Record ||
      !Record->is(ir::TypeKind::Record) ||
      (Made.Called.Kind != mpi::Family::PointToPoint && Made.isRoot() != false))
    return;
  std::int64_t End = std::min({Made.leastOf(Received.Blocks[0].Count),
                               Record->Size, MostBytesSearched});
  for (std::int64_t At = 0; At < End;) {
    Leaf There = leafAt(*Record, At);
    if (There.Ty && There.Ty->is(ir::TypeKind::Pointer) &&
        At + There.Ty->Size <= End) {
      Value Stray = Heap.fresh(*There.Ty);
      Stray.Target->ReceivedBy = &Made.Site;
      Heap.store(Received.Buffer->Holds.movedBy(At), Stray, *There.Ty,
                 &Made.Site);
    }
    At = std::max(There.RunEnd, At + 1);
  }
}

} // namespace mpitidy::engine
