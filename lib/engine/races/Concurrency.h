// Shows what one rank does to the trackers that look for races.

#ifndef MPITIDY_LIB_ENGINE_RACES_CONCURRENCY_H
#define MPITIDY_LIB_ENGINE_RACES_CONCURRENCY_H

#include "lib/engine/events/Observer.h"
#include "lib/engine/events/races/Race.h"
#include "lib/engine/memory/Accesses.h"

#include <memory>

namespace mpitidy::analysis {
class ModuleIndex;
enum class Spin : std::uint8_t;
} // namespace mpitidy::analysis

namespace mpitidy::link {
struct Effects;
} // namespace mpitidy::link

namespace mpitidy::engine {

class Network;

/// Follows one kind of concurrency: windows, threads or streams.
class RaceTracker {
public:
  virtual ~RaceTracker() = default;

  /// An MPI call begins, or has had all its effects.
  virtual void enter(const MpiCall & /*Made*/, CallValidity /*Judged*/) {}
  virtual void leave(const MpiCall & /*Made*/, CallValidity /*Judged*/) {}
  virtual void access(const MemoryAccess & /*Made*/, const ir::Node & /*By*/) {}
  /// Runs a `Thread` or a `Device` builtin, if it is the tracker's.
  virtual std::optional<Value> perform(const ir::Node & /*Site*/,
                                       llvm::ArrayRef<Value> /*Given*/) {
    return std::nullopt;
  }
  /// A call is stepped over.
  virtual void passCall(const ir::Node & /*Site*/,
                        const link::Effects & /*Does*/,
                        llvm::ArrayRef<Value> /*Given*/) {}
  /// `Spins` is costly, so it is asked only if it matters.
  virtual void enterLoop(llvm::function_ref<analysis::Spin()> /*Spins*/) {}
  virtual void leaveLoop() {}
  /// Whether a loop that calls MPI should be taken to run twice, since one
  /// iteration may race with the next.
  [[nodiscard]] virtual bool wantsSecondIteration() const { return false; }
  /// Whether it wants the accesses of code that is otherwise stepped over.
  [[nodiscard]] virtual bool watchesMemory() const { return false; }
  /// Whether each thread has its own copy of the object, though the run has
  /// one.
  [[nodiscard]] virtual bool isPrivate(const Object & /*Of*/) const {
    return false;
  }
  /// The rank's run has ended.
  virtual void finish() {}
};

class Concurrency final : public RaceTracker {
  /// The relation of a rank that runs alone.
  HappensBefore OwnOrder;

public:
  /// `Net` is null unless all the ranks of a world run together.
  Concurrency(Memory &Heap, const analysis::ModuleIndex &Unit,
              const RunPlan &Plan, const Path &Here, Observer &Watcher,
              Network *Net);

  /// For a tracker that needs more of the rank than this class has.
  void add(std::unique_ptr<RaceTracker> Tracker) {
    Trackers.push_back(std::move(Tracker));
  }

  // Each of these goes to all trackers.
  void enter(const MpiCall &Made, CallValidity Judged) override;
  void leave(const MpiCall &Made, CallValidity Judged) override;
  void access(const MemoryAccess &Made, const ir::Node &By) override;
  std::optional<Value> perform(const ir::Node &Site,
                               llvm::ArrayRef<Value> Given) override;
  void passCall(const ir::Node &Site, const link::Effects &Does,
                llvm::ArrayRef<Value> Given) override;
  void enterLoop(llvm::function_ref<analysis::Spin()> Spins) override;
  void leaveLoop() override;
  [[nodiscard]] bool wantsSecondIteration() const override;
  [[nodiscard]] bool watchesMemory() const override;
  void finish() override;

  /// Adds the tracker that sets `Running`, which must see each event first.
  template <typename Tracker> Tracker &addFirst(auto &Given) {
    Trackers.insert(Trackers.begin(), std::make_unique<Tracker>(*this, Given));
    return static_cast<Tracker &>(*Trackers.front());
  }

  /// A new event of the thread that is running.
  Event step() { return Order.step(Running); }

  Memory &Heap;
  const analysis::ModuleIndex &Unit;
  const RunPlan &Plan;
  const Path &Here;
  Observer &Watcher;
  Network *const Net;
  /// The ranks of a world share it.
  HappensBefore &Order;
  /// The thread or task whose code the interpreter is in. Code that all threads
  /// of a team run has one agent, which is concurrent with those of a `masked`
  /// region and the like until the next barrier.
  Agent Running;

private:
  llvm::SmallVector<std::unique_ptr<RaceTracker>, 3> Trackers;
};

} // namespace mpitidy::engine

#endif
