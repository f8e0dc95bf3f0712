#include "lib/engine/races/Concurrency.h"

#include "lib/engine/matching/Network.h"
#include "lib/engine/races/ProbeTracker.h"

namespace mpitidy::engine {

Concurrency::Concurrency(Memory &Heap, const analysis::ModuleIndex &Unit,
                         const RunPlan &Plan, const Path &Here,
                         Observer &Watcher, Network *Net)
    : Heap(Heap), Unit(Unit), Plan(Plan), Here(Here), Watcher(Watcher),
      Net(Net), Order(Net ? Net->Found.Ordering : OwnOrder),
      Running(Order.addAgent()) {
  if (Net)
    add(makeProbeTracker(Net->Found));
}

void Concurrency::enter(const MpiCall &Made, CallValidity Judged) {
  for (const auto &Each : Trackers)
    Each->enter(Made, Judged);
}

void Concurrency::leave(const MpiCall &Made, CallValidity Judged) {
  for (const auto &Each : Trackers)
    Each->leave(Made, Judged);
}

void Concurrency::access(const MemoryAccess &Made, const ir::Node &By) {
  if (!Made.At.Target)
    return;
  for (const auto &Each : Trackers) {
    Each->access(Made, By);
    // The agents do not tell the other trackers whose copy it is.
    if (Each->isPrivate(*Made.At.Target))
      return;
  }
}

std::optional<Value> Concurrency::perform(const ir::Node &Site,
                                          llvm::ArrayRef<Value> Given) {
  for (const MemoryAccess &Each : accessesOf(Site, Given))
    access(Each, Site);
  for (const auto &Each : Trackers)
    if (std::optional<Value> Result = Each->perform(Site, Given))
      return Result;
  return std::nullopt;
}

void Concurrency::passCall(const ir::Node &Site, const link::Effects &Does,
                           llvm::ArrayRef<Value> Given) {
  for (const auto &Each : Trackers)
    Each->passCall(Site, Does, Given);
}

void Concurrency::enterLoop(llvm::function_ref<analysis::Spin()> Spins) {
  for (const auto &Each : Trackers)
    Each->enterLoop(Spins);
}

void Concurrency::leaveLoop() {
  for (const auto &Each : Trackers)
    Each->leaveLoop();
}

bool Concurrency::wantsSecondIteration() const {
  return llvm::any_of(
      Trackers, [](const auto &Each) { return Each->wantsSecondIteration(); });
}

bool Concurrency::watchesMemory() const {
  return llvm::any_of(Trackers,
                      [](const auto &Each) { return Each->watchesMemory(); });
}

void Concurrency::finish() {
  for (const auto &Each : Trackers)
    Each->finish();
}

} // namespace mpitidy::engine
