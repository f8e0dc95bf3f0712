// Tells which receive a message is meant for, by the loops of a program and by
// what they do with their data.

#ifndef MPITIDY_LIB_ENGINE_RACES_PHASES_H
#define MPITIDY_LIB_ENGINE_RACES_PHASES_H

#include "lib/engine/races/Rivals.h"

namespace mpitidy::engine {

/// Whether the innermost loop around the call holds no collective.
bool isRepeatedAlone(const Operation &Made);

/// Whether the innermost loop around a send changes its destination.
bool goesToSeveral(const Operation &Send);

/// The race, if the rival or the message that was taken is the wrong one for
/// the wildcard although it fits. `Witness` is left null.
std::optional<MessageRace> findMisdelivery(const Traffic &Exchanged,
                                           const Rival &Other);

/// For a loop of which only the first iteration is matched: a rank's message of
/// the second that may overtake another's of the first.
std::optional<MessageRace> findLaterRound(const Traffic &Exchanged);

} // namespace mpitidy::engine

#endif
