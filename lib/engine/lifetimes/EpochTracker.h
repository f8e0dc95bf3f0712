// Follows the synchronisation of windows, and the transfers that it completes.

#ifndef MPITIDY_LIB_ENGINE_LIFETIMES_EPOCHTRACKER_H
#define MPITIDY_LIB_ENGINE_LIFETIMES_EPOCHTRACKER_H

#include "lib/engine/lifetimes/InFlightBuffers.h"

namespace mpitidy::engine {

/// A window's epochs are part of its status. A transfer that has no request is
/// a resource of its own, which holds its buffers until it is completed.
class EpochTracker {
public:
  EpochTracker(const Memory &Heap, ResourceTable &Table,
               InFlightBuffers &Buffers)
      : Heap(Heap), Table(Table), Buffers(Buffers) {}

  /// Applies a call of the one-sided family.
  void apply(const MpiCall &Made);

private:
  void synchronize(const MpiCall &Made, const Resource *Window);
  void startTransfer(const MpiCall &Made, const Resource &Window);
  /// Completes the transfers to one target, or to all if `Target` is null.
  void completeTransfers(const MpiCall &Made, const Resource &Window,
                         const Integer *Target);

  const Memory &Heap;
  ResourceTable &Table;
  InFlightBuffers &Buffers;
};

} // namespace mpitidy::engine

#endif
