// Describes a fault between ranks: who does what, and where.

#ifndef MPITIDY_CHECKS_SUPPORT_MESSAGES_TRAFFICWORDING_H
#define MPITIDY_CHECKS_SUPPORT_MESSAGES_TRAFFICWORDING_H

#include "checks/support/api/Check.h"
#include "checks/support/messages/Timelines.h"
#include "lib/engine/events/Signature.h"

namespace mpitidy::checks {

/// `with 3 processes`.
std::string describeWorld(const engine::Traffic &Exchanged);
/// `4 MPI_INT`, or `2 of a derived datatype (48 bytes)`.
std::string describe(const engine::Payload &Data);
/// Describes the data of each side at the place where the two differ.
std::pair<std::string, std::string>
describe(const engine::SignatureMismatch &Differs, const engine::Payload &Sent,
         const engine::Payload &Expected);
/// Names a process of the world as the call's communicator numbers it: `rank
/// 3`, or `rank 1 of 'row'` if that differs from the world.
std::string describeRank(const engine::Operation &Made, int Process);
/// `MPI_Recv from rank 1, tag 7`.
std::string describe(const engine::Operation &Made);

/// Warns at `Where`, with notes on its callers, and blames the call of
/// `Blamed`.
Fault &warnAt(const engine::Place &Where, const engine::Operation &Blamed,
              std::string Message, Reporter &Report);
/// Adds a note at another rank's call, unless that rank has returned.
void noteCall(Fault &Found, const engine::Place &Where, std::string Text);
/// Records whether both amounts are computed from the rank or the size.
void relateToSize(Fault &Found, const engine::Payload &A,
                  const engine::Payload &B);

} // namespace mpitidy::checks

#endif
