// Tells which thread a static schedule gives an iteration to.

#ifndef MPITIDY_LIB_ENGINE_THREADS_SCHEDULE_H
#define MPITIDY_LIB_ENGINE_THREADS_SCHEDULE_H

#include "lib/engine/symbolic/Integer.h"
#include "lib/ir/Worksharing.h"

namespace mpitidy::engine {

class Schedule {
public:
  /// See lib/ir/Worksharing.h for `Chunk`. `Threads` is 0 if it is not known.
  explicit Schedule(std::int64_t Chunk = ir::DynamicSchedule,
                    std::int64_t Threads = 0)
      : Chunk(Chunk), Threads(Threads) {}

  /// `Gap` is the distance from the loop's counter to its bound.
  void begin(const ir::Node &Loop, const Integer &Gap);
  /// The thread on which a program may count for the iteration. Where that
  /// depends on sizes that are not known, the team is taken to be small and the
  /// loop to be long. The first call must be for the first iteration.
  std::optional<std::int64_t> ownerOf(const Integer &Counter);

private:
  std::int64_t Chunk;
  std::int64_t Threads;
  std::int64_t Stride = 1;
  std::optional<std::int64_t> Iterations;
  std::optional<Integer> First;
};

} // namespace mpitidy::engine

#endif
