// Follows the work that one rank queues on a GPU, and holds it against MPI's
// use of the same memory.

#ifndef MPITIDY_LIB_ENGINE_DEVICES_DEVICETRACKER_H
#define MPITIDY_LIB_ENGINE_DEVICES_DEVICETRACKER_H

#include <memory>

namespace mpitidy::engine {

class Concurrency;
class Lifetimes;
class RaceTracker;

/// Work that starts on the buffer of a pending request is shown to `Lives`,
/// like any other access. Work that is pending when MPI starts is a
/// `DeviceRace`.
std::unique_ptr<RaceTracker> trackDevices(Concurrency &Rank, Lifetimes &Lives);

} // namespace mpitidy::engine

#endif
