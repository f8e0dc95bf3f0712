// The loops around a call, through all of its callers.

#ifndef MPITIDY_LIB_ENGINE_RACES_REPETITION_H
#define MPITIDY_LIB_ENGINE_RACES_REPETITION_H

#include "lib/engine/events/Path.h"

namespace mpitidy::engine {

/// A loop around a call, and the call in the loop's own function that leads
/// there.
struct Repetition {
  const ir::Node *Loop = nullptr;
  const ir::Node *Site = nullptr;
};

/// Innermost first.
std::vector<Repetition> loopsAround(const Place &Where);

/// Whether the loop holds both places, and an iteration comes to `One` first.
bool comesFirstIn(const ir::Node &Loop, const Place &One, const Place &Other);

} // namespace mpitidy::engine

#endif
