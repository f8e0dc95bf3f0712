// Says how the operations of a world matched, and how the world ended.

#ifndef MPITIDY_LIB_ENGINE_EXPLAIN_WORLDREPORT_H
#define MPITIDY_LIB_ENGINE_EXPLAIN_WORLDREPORT_H

#include "lib/engine/events/Observer.h"

namespace mpitidy::engine {

/// One entry for each pair of calls that matched, each collective, and each
/// call and reason for which operations did not match.
std::vector<Trace::Entry> describeMatches(const Traffic &Exchanged,
                                          const Trace &Log);

/// Says how the world ended, or why it was discarded.
std::vector<std::string> describeOutcome(const World &Finished,
                                         const Trace &Log);

} // namespace mpitidy::engine

#endif
