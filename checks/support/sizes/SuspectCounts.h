// Finds counts that cannot be meant, from what else the program does with them.

#ifndef MPITIDY_CHECKS_SUPPORT_SIZES_SUSPECTCOUNTS_H
#define MPITIDY_CHECKS_SUPPORT_SIZES_SUSPECTCOUNTS_H

#include "checks/support/api/Check.h"

namespace mpitidy::checks {

/// The count is the number of the buffer's elements, but the datatype is only a
/// part of one: a double of a complex number, a character of a string.
void checkPartialCount(const engine::MpiCall &Call,
                       const engine::Footprint &Touched, Reporter &Report);

/// The buffer is one scalar, and the count is elsewhere the length of an array.
void checkCountOfScalar(const engine::MpiCall &Call,
                        const engine::Footprint &Touched, Reporter &Report);

/// The call is given one status, and requests that are meant to be several.
void checkSingleStatus(const engine::MpiCall &Call, Reporter &Report);

/// The buffer is a caller's, and the count a variable that is never anything
/// but 0.
void checkCountLeftAtZero(const engine::MpiCall &Call,
                          const engine::Footprint &Touched, Reporter &Report);

} // namespace mpitidy::checks

#endif
