// Compares the actions of threads, and reports those that break MPI's rules.

#ifndef MPITIDY_LIB_ENGINE_THREADS_CONFLICTS_H
#define MPITIDY_LIB_ENGINE_THREADS_CONFLICTS_H

#include "lib/engine/races/Concurrency.h"
#include "lib/engine/threads/Uses.h"

namespace mpitidy::engine {

/// What holds for all the actions between the start of the first thread and the
/// end of the last.
struct Episode {
  std::vector<Action> Actions;
  /// The choices of input that lead to the last call among them.
  Scenario Chosen;
  /// See `Action::HasTickets`.
  bool HasTickets = false;
  /// Threads meet at different barriers, or there is too much to follow.
  bool IsOrderUnknown = false;
};

class Conflicts {
public:
  Conflicts(Concurrency &Run, const Sharing &Shared)
      : Run(Run), Shared(Shared) {}

  /// `Init` is the call that has initialized MPI, or null. `KnowsMain` says
  /// that the thread which runs the root function is MPI's main thread.
  void report(const Episode &Ended, const ir::Node *Init, bool KnowsMain);

private:
  [[nodiscard]] bool areConcurrent(const Action &A, const Action &B,
                                   bool InOneLane = false) const;
  [[nodiscard]] bool isOneValue(const Action &A, const Value &Mine,
                                const Action &B, const Value &Theirs) const;
  [[nodiscard]] bool overlap(const Action &A, const MemoryUse &Mine,
                             const Action &B, const MemoryUse &Theirs) const;

  void findWrongThread(const Action &Call);
  void findUnsetCopy(const Action &Call);
  void findLevel(const Action &Call, const ir::Node *Init, bool KnowsMain);
  /// These return whether they have reported the pair. `B` is an MPI call.
  bool findLifetime(const Action &A, const Action &B);
  bool findHandles(const Action &A, const Action &B);
  bool findProbe(const Action &A, const Action &B);
  bool findMemory(const Action &A, const Action &B) {
    return findBuffers(A, B, /*AtCompletion=*/false);
  }
  /// For the memory of operations that either call completes.
  bool findLastingMemory(const Action &A, const Action &B) {
    return findBuffers(A, B, /*AtCompletion=*/true);
  }
  bool findBuffers(const Action &A, const Action &B, bool AtCompletion);

  [[nodiscard]] ThreadRace raceOf(ThreadRace::Kind Is, const Action &A,
                                  const Action &B) const;
  bool show(const ThreadRace &Found);

  Concurrency &Run;
  const Sharing &Shared;
  const Episode *Current = nullptr;
  /// The sites that a race of this run has named.
  llvm::DenseSet<const ir::Node *> Named;
};

} // namespace mpitidy::engine

#endif
