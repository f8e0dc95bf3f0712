// Runs a world again with other orders of arrival at its wildcards.

#ifndef MPITIDY_LIB_ENGINE_EXPLORE_ARRIVALSEARCH_H
#define MPITIDY_LIB_ENGINE_EXPLORE_ARRIVALSEARCH_H

#include "lib/engine/events/Statistics.h"
#include "lib/engine/explore/WorldRun.h"
#include "lib/engine/races/Rivals.h"

namespace mpitidy::engine {

/// It owns the races that it finds, and the runs that show them.
class ArrivalSearch {
public:
  /// `First` is the traffic of a run with `Each`. The runs are shown to
  /// `Nobody`, and their steps are taken from `StepsLeft`.
  ArrivalSearch(analysis::ModuleIndex &Unit, const RunPlan &Each,
                Traffic &First, Observer &Nobody, Statistics &Stats,
                std::uint64_t &StepsLeft)
      : Unit(Unit), Each(Each), First(First), Nobody(Nobody), Stats(Stats),
        StepsLeft(StepsLeft) {}

  /// Fills `First.Races`, and tells `First` if another order may be free of its
  /// faults. `Order` is that of the first run. Without
  /// `SeeksRaces`, a run that has no fault is not made again.
  void search(ArrivalOrder &Order, bool SeeksRaces);

private:
  Traffic &replay(ArrivalOrder &Order);
  void seekSoundOrder(ArrivalOrder &Order);
  void seekFaultyOrder();
  bool tryRival(const Rival &Other, std::optional<MessageRace> Misdelivery);
  void add(MessageRace Found);

  analysis::ModuleIndex &Unit;
  const RunPlan &Each;
  Traffic &First;
  Observer &Nobody;
  Statistics &Stats;
  std::uint64_t &StepsLeft;
  std::deque<WorldRun> Runs;
  std::deque<MessageRace> Races;
};

} // namespace mpitidy::engine

#endif
