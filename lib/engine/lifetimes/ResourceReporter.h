// Passes the faults of resources on to the observer, each only once.

#ifndef MPITIDY_LIB_ENGINE_LIFETIMES_RESOURCEREPORTER_H
#define MPITIDY_LIB_ENGINE_LIFETIMES_RESOURCEREPORTER_H

#include "lib/engine/events/Observer.h"
#include "lib/engine/lifetimes/ResourceTable.h"

namespace mpitidy::engine {

class ResourceReporter {
public:
  ResourceReporter(const Memory &Heap, const RunPlan &Plan, const Path &Here,
                   Observer &Watcher, ResourceTable &Table)
      : Heap(Heap), Plan(Plan), Here(Here), Watcher(Watcher), Table(Table) {}

  /// Reports the fault if it follows from the resource's status with no guess
  /// between. Returns whether the observer took it for a fault; the resource is
  /// then no longer followed.
  bool report(ResourceFault::Kind How, const Resource &Of, const ir::Node *At,
              const InFlightBuffer *InFlight = nullptr);
  /// Reports that a request is never completed, whatever its status says.
  void reportNeverCompleted(const Resource &Request);

  [[nodiscard]] bool hasReportedRequest() const { return HasReportedRequest; }

private:
  const Memory &Heap;
  const RunPlan &Plan;
  const Path &Here;
  Observer &Watcher;
  ResourceTable &Table;
  bool HasReportedRequest = false;
};

} // namespace mpitidy::engine

#endif
