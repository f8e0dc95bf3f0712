// Finds the receives that repeat a probe's wildcard, and what the program takes
// from the probe's status.

#ifndef MPITIDY_LIB_ENGINE_RACES_PROBETRACKER_H
#define MPITIDY_LIB_ENGINE_RACES_PROBETRACKER_H

#include "lib/engine/races/Concurrency.h"

namespace mpitidy::engine {

/// Fills `Traffic::Probed`.
std::unique_ptr<RaceTracker> makeProbeTracker(Traffic &Exchanged);

} // namespace mpitidy::engine

#endif
