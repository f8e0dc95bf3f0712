// The order that messages and collectives put on the events of a world's ranks.

#ifndef MPITIDY_LIB_ENGINE_MATCHING_TRAFFICORDER_H
#define MPITIDY_LIB_ENGINE_MATCHING_TRAFFICORDER_H

#include "lib/engine/events/Traffic.h"

namespace mpitidy::engine {

/// Adds only the order that every MPI library keeps: a standard send does not
/// wait for its receive, nor the root of a broadcast for the others. What is
/// not matched is opaque.
class TrafficOrder {
public:
  explicit TrafficOrder(Traffic &Exchanged) : Exchanged(Exchanged) {}

  /// `Running` is whichever of the rank's threads makes its next call.
  void follow(int Rank, const Agent &Running);
  void begin(Operation &Made);
  /// The rank may have learnt that the operation is complete.
  void end(Operation &Made);
  /// Likewise for any operation of the rank that has not ended.
  void endAny(int Rank);
  /// The rank may communicate in a way that no operation stands for.
  void passOpaque(int Rank);
  /// Adds the edges, once all ranks have ended. Without `IsMatchingSure`, the
  /// operations may have other partners than those found.
  void conclude(bool IsMatchingSure);

private:
  struct Process {
    const Agent *Running = nullptr;
    /// The operations that have begun, and not ended.
    std::vector<Operation *> Open;
  };

  Traffic &Exchanged;
  std::map<int, Process> Ranks;
  /// In the order in which the ranks came to them.
  std::vector<std::pair<const Operation *, Event>> Ends;
};

} // namespace mpitidy::engine

#endif
