// How much the engine resolved and what it gave up, for `--stats`.

#ifndef MPITIDY_LIB_ENGINE_EVENTS_STATISTICS_H
#define MPITIDY_LIB_ENGINE_EVENTS_STATISTICS_H

#include <cstdint>
#include <map>
#include <string>

namespace mpitidy::engine {

/// Counters by their description, such as "call sites reached". Those of
/// several units add up.
using Statistics = std::map<std::string, std::uint64_t>;

} // namespace mpitidy::engine

#endif
