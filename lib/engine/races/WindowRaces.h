// Finds the races in the log of a world's windows.

#ifndef MPITIDY_LIB_ENGINE_RACES_WINDOWRACES_H
#define MPITIDY_LIB_ENGINE_RACES_WINDOWRACES_H

#include "lib/engine/races/WindowLog.h"

namespace mpitidy::engine {

/// Returns at most one race for each place that is to be warned at. All ranks
/// must have ended, and `Input` is what they know of the program's input.
std::vector<WindowRace> findRaces(WindowLog &Log, HappensBefore &Order,
                                  const Constraints &Input);

} // namespace mpitidy::engine

#endif
