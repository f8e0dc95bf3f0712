// Compares what one side sends with what the other expects.

#ifndef MPITIDY_LIB_ENGINE_EVENTS_SIGNATURE_H
#define MPITIDY_LIB_ENGINE_EVENTS_SIGNATURE_H

#include "lib/engine/events/Traffic.h"

namespace mpitidy::engine {

/// The first difference between two type signatures.
struct SignatureMismatch {
  enum class Kind : std::uint8_t { OtherType, MoreSent, LessSent };

  Kind Is = Kind::OtherType;
  /// For `OtherType`: the first two elements that differ.
  const mpi::Constant *Sent = nullptr;
  const mpi::Constant *Expected = nullptr;
};

/// Empty unless the signatures certainly differ, given that symbolic counts are
/// positive. Bytes match anything, and so do datatypes with the same
/// representation.
std::optional<SignatureMismatch> compareSignatures(const Payload &Sent,
                                                   const Payload &Expected);

/// One block that a part of a collective gets from another.
struct MatchedBlock {
  const Operation &Sender;
  const Payload &Sent;
  const Payload &Expected;
};

/// The blocks of a matched collective of which both ends are known.
std::vector<MatchedBlock> blocksTo(const Operation &Receiver);

} // namespace mpitidy::engine

#endif
