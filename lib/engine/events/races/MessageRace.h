// A wildcard that may take either of two messages, where that matters.

#ifndef MPITIDY_LIB_ENGINE_EVENTS_RACES_MESSAGERACE_H
#define MPITIDY_LIB_ENGINE_EVENTS_RACES_MESSAGERACE_H

#include "lib/engine/events/Traffic.h"

namespace mpitidy::engine {

struct MessageRace {
  /// What comes of taking `Wrong`.
  enum class Harm : std::uint8_t {
    /// The program goes by what the probe has found.
    NotProbed,
    /// `Victim` gets a message of another type, or one that is too long.
    Mismatch,
    Hang,
    /// The send `Victim` is never received.
    Unreceived,
    /// The program stops with a failure.
    Stop,
    /// The message is meant for `Victim`, a receive elsewhere.
    OtherPhase,
    /// The message is meant for a later iteration of a loop.
    LaterRound,
    /// The data is used with what `Victim` has received from another rank.
    OtherSender,
    /// The wildcard and `Victim` fill the two halos of an array.
    OtherSide,
  };

  Harm Does = Harm::Mismatch;
  /// A receive or a probe, and two sends of different ranks that it may take.
  const Operation *Wildcard = nullptr;
  const Operation *Right = nullptr;
  const Operation *Wrong = nullptr;
  const Operation *Victim = nullptr;
  /// The run in which it takes `Wrong`; null if none was needed.
  const Traffic *Witness = nullptr;
  /// The probe whose wildcard it repeats, or null.
  const ProbedReceive *Probed = nullptr;
};

} // namespace mpitidy::engine

#endif
