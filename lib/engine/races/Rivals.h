// The other messages that the wildcards of a run could have taken.

#ifndef MPITIDY_LIB_ENGINE_RACES_RIVALS_H
#define MPITIDY_LIB_ENGINE_RACES_RIVALS_H

#include "lib/engine/events/races/MessageRace.h"

namespace mpitidy::engine {

/// A send that a wildcard would have taken, had it arrived first.
struct Rival {
  const Operation *Wildcard = nullptr;
  const Operation *Send = nullptr;
  /// The sender's last message before it that suits the wildcard, or null.
  const Operation *Previous = nullptr;
  /// The sender has got more such messages through than the one that was taken.
  bool IsAhead = false;
};

/// Those of the matched wildcards, whether or not they are ordered after them.
std::vector<Rival> findRivals(const Traffic &Exchanged);
/// Whether the send is not known to follow the end of the wildcard.
bool mayComeInTime(const Traffic &Exchanged, const Rival &Other);

/// Two messages that nothing orders, of which the probe may find one and its
/// receive take the other, and that differ in what the program has asked.
std::optional<MessageRace> findProbeRace(const Traffic &Exchanged,
                                         const ProbedReceive &Probed);

} // namespace mpitidy::engine

#endif
