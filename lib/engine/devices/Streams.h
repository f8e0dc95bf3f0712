// The streams and events of one rank, as agents of the happens-before relation.

#ifndef MPITIDY_LIB_ENGINE_DEVICES_STREAMS_H
#define MPITIDY_LIB_ENGINE_DEVICES_STREAMS_H

#include "lib/engine/memory/Value.h"
#include "lib/engine/order/HappensBefore.h"

#include "llvm/ADT/MapVector.h"

namespace mpitidy::engine {

/// One agent stands for all unknown streams and one for all unknown events, and
/// each is ordered with all its kind. All devices count as one, and so do the
/// default streams of all threads: both only add order.
class Streams {
public:
  explicit Streams(HappensBefore &Order);

  void addStream(const Object &Handle, bool IsNonBlocking);
  void addEvent(const Object &Handle) { Events[&Handle] = Order.addAgent(); }

  /// Takes the two operands of a queue; see `ir::DeviceOperation`.
  [[nodiscard]] Agent streamOf(const Value &Default, const Value &Handle) const;
  [[nodiscard]] Agent anyStream() const { return Unknown; }
  [[nodiscard]] bool isDefault(Agent Stream) const {
    return Stream == Legacy || Stream == PerThread;
  }

  /// Returns the event of new work, which follows what it has to wait for.
  Event enqueue(Agent Host, Agent Stream);
  void record(Agent Host, Agent Stream, const Value &Marker);
  /// What `Waiting` does next follows the work before the event's records.
  void awaitEvent(Agent Waiting, const Value &Marker);
  void awaitStream(Agent Host, Agent Stream);

private:
  [[nodiscard]] Agent eventOf(const Value &Handle) const;

  HappensBefore &Order;
  const Agent Legacy;
  const Agent PerThread;
  const Agent Unknown;
  const Agent UnknownEvent;
  /// The streams that the legacy one is ordered with, and the others.
  llvm::SmallVector<Agent> Blocking;
  llvm::SmallVector<Agent> NonBlocking;
  llvm::DenseMap<const Object *, Agent> Created;
  llvm::MapVector<const Object *, Agent> Events;
};

} // namespace mpitidy::engine

#endif
