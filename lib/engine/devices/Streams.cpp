#include "lib/engine/devices/Streams.h"

#include "lib/ir/Device.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::engine {

/// Each operation on the legacy stream adds an edge for each stream, so further
/// ones count as unknown.
constexpr std::size_t MostStreams = 32;

Streams::Streams(HappensBefore &Order)
    : Order(Order), Legacy(Order.addAgent()), PerThread(Order.addAgent()),
      Unknown(Order.addAgent()), UnknownEvent(Order.addAgent()),
      Blocking{PerThread} {}

void Streams::addStream(const Object &Handle, bool IsNonBlocking) {
  if (Created.size() < MostStreams)
    Created[&Handle] =
        (IsNonBlocking ? NonBlocking : Blocking).emplace_back(Order.addAgent());
}

Agent Streams::streamOf(const Value &Default, const Value &Handle) const {
  if (!Handle.is(Value::Kind::Pointer) || Handle.MaybeNull)
    return Unknown;
  if (Handle.Target)
    return Created.lookup_or(Handle.Target, Unknown);
  const Integer &Special = Handle.isNull() ? Default.Number : Handle.Number;
  if (Special == static_cast<int>(ir::SpecialStream::Legacy))
    return Legacy;
  return Special == static_cast<int>(ir::SpecialStream::PerThread) ? PerThread
                                                                   : Unknown;
}

Agent Streams::eventOf(const Value &Handle) const {
  const auto *Found = Events.find(Handle.Target);
  return Found == Events.end() ? UnknownEvent : Found->second;
}

Event Streams::enqueue(Agent Host, Agent Stream) {
  auto Follow = [&](llvm::ArrayRef<Agent> Others) {
    for (const Agent Each : Others)
      if (Each != Stream)
        Order.await(Stream, Each);
  };
  Follow({Host, Unknown});
  if (!llvm::is_contained(NonBlocking, Stream))
    Follow(Legacy);
  if (Stream == Legacy || Stream == Unknown)
    Follow(Blocking);
  if (Stream == Unknown)
    Follow(NonBlocking);
  return Order.step(Stream);
}

void Streams::record(Agent Host, Agent Stream, const Value &Marker) {
  Order.order(enqueue(Host, Stream), Order.step(eventOf(Marker)));
}

void Streams::awaitEvent(Agent Waiting, const Value &Marker) {
  Order.await(Waiting, UnknownEvent);
  if (const Agent Known = eventOf(Marker); Known != UnknownEvent)
    Order.await(Waiting, Known);
  else
    for (const Agent Each : llvm::make_second_range(Events))
      Order.await(Waiting, Each);
}

void Streams::awaitStream(Agent Host, Agent Stream) {
  const Event Last = enqueue(Host, Stream);
  Order.order(Last, Order.step(Host));
}

} // namespace mpitidy::engine
