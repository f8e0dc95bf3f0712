// The order that epochs put on the accesses of a world's ranks.

#ifndef MPITIDY_LIB_ENGINE_RACES_WINDOWORDER_H
#define MPITIDY_LIB_ENGINE_RACES_WINDOWORDER_H

#include "lib/engine/races/WindowLog.h"

namespace mpitidy::engine {

class WindowOrder {
public:
  /// Adds the edges of posts, starts and locks to `Order`, which must have
  /// those of the messages and the collectives.
  WindowOrder(WindowLog &Log, HappensBefore &Order);

  /// Whether one access may be complete before the other begins.
  [[nodiscard]] bool mayPrecede(const WindowAccess &Before,
                                const WindowAccess &After) const;

private:
  void pairEpochs(LoggedWindow &Window);
  void orderLocks(const std::deque<LockEpoch> &Locks);

  HappensBefore &Order;
  /// See `WindowLog::Waits`. By agent, and in order.
  std::map<Agent, std::set<unsigned>> Waits;
};

} // namespace mpitidy::engine

#endif
