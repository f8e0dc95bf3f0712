// Carries what is known of data from one rank to another.

#ifndef MPITIDY_LIB_ENGINE_MATCHING_DELIVERY_H
#define MPITIDY_LIB_ENGINE_MATCHING_DELIVERY_H

#include "lib/engine/events/MpiCall.h"
#include "lib/engine/events/Traffic.h"

namespace mpitidy::engine {

/// Sets the `Values` of a payload from the memory that it lies in.
void pack(Memory &Heap, Payload &Sent);
/// Writes what is known of the data to where it is expected, if it fits, and
/// adds `Traits` to its numbers.
void unpack(Memory &Heap, const Payload &Sent, const Payload &Expected,
            const ir::Node &Site, unsigned Traits = 0);
/// Writes all that a rank receives from a collective that has matched.
void deliverCollective(Memory &Heap, const Operation &Own);

/// Marks the pointers in a record that arrives as bytes as another process's.
void markRemotePointers(Memory &Heap, const MpiCall &Made,
                        const Footprint &Received);

} // namespace mpitidy::engine

#endif
