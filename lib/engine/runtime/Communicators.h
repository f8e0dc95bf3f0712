// Communicators: their sizes, their ranks, and who shares them.

#ifndef MPITIDY_LIB_ENGINE_RUNTIME_COMMUNICATORS_H
#define MPITIDY_LIB_ENGINE_RUNTIME_COMMUNICATORS_H

#include "lib/engine/events/MpiCall.h"
#include "lib/engine/events/Traffic.h"

#include <deque>

namespace mpitidy::engine {

class Runtime;

/// Owns the communicators of one rank.
class Communicators {
public:
  explicit Communicators(Runtime &Mpi) : Mpi(Mpi) {}

  /// A new one whose size and rank are symbols.
  Communicator &createUnknown(Communicator::Kind Is);
  /// A new one of these ranks of the world; null if this rank is not a member.
  Communicator *createAmong(std::vector<int> Members);

  /// The call's communicator, or its window's; null if it has neither.
  Communicator *of(const MpiCall &Made);
  /// The ranks that share the call's communicator, window or file. If they are
  /// not known it is null, and the flag says whether they certainly differ from
  /// every known group.
  std::pair<CommGroup *, bool> groupOf(const MpiCall &Made);
  /// The ranks that share a communicator, or null.
  CommGroup *groupOf(const Value &Handle);
  /// Answers a call that asks about its communicator.
  void answerQuery(const MpiCall &Made);

  /// The rank in the communicator or its size, as `Query` says.
  Integer ask(const Value &Handle, mpi::Effect Query) {
    return ask(find(Handle), Query);
  }

private:
  Integer ask(Communicator &Comm, mpi::Effect Query);
  Communicator &find(const Value &Handle);
  void bindWorld(Communicator &Comm);
  Integer askWhetherInter(Communicator &Comm);

  Runtime &Mpi;
  std::deque<Communicator> All;
  /// Each is null until the program uses it.
  Communicator *World = nullptr;
  Communicator *Self = nullptr;
  /// The group of `Self`.
  CommGroup *Alone = nullptr;
  /// The communicator that the run's world stands for.
  const Communicator *Bound = nullptr;
};

} // namespace mpitidy::engine

#endif
