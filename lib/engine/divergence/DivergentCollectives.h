// Finds collectives that a test of the rank keeps some ranks away from.
//
// Matching a world needs all its code in view. This needs only that nothing
// which the other ranks alone run could be their part of the collective.

#ifndef MPITIDY_LIB_ENGINE_DIVERGENCE_DIVERGENTCOLLECTIVES_H
#define MPITIDY_LIB_ENGINE_DIVERGENCE_DIVERGENTCOLLECTIVES_H

#include "lib/engine/divergence/StoredRanks.h"
#include "lib/engine/events/Observer.h"
#include "lib/engine/events/OpenBranches.h"

#include "llvm/ADT/MapVector.h"

namespace mpitidy::engine {

class DivergentCollectives {
public:
  explicit DivergentCollectives(const analysis::ModuleIndex &Unit)
      : Stored(Unit), Unit(Unit) {}

  /// `Arms` is the part of `Under` that is due to the branches around it.
  void meet(const MpiCall &Reached, const OpenBranches &Under,
            const OpenBranches &Arms);
  /// For a call out of view that may communicate.
  void meet(const ir::Node &Site, llvm::ArrayRef<Value> Arguments,
            const Constraints &Known, const OpenBranches &Under);
  void meetAbort(const Constraints &Known, const OpenBranches &Under);
  void endRun(bool IsComplete);
  /// Once every function has run.
  [[nodiscard]] std::vector<DivergentCollective> conclude() const;

  const StoredRanks Stored;

private:
  /// A collective, a call out of view that may hold one, or an abort.
  struct Visit {
    const ir::Node *Site = nullptr;
    Constraints Known;
    OpenBranches Under;
    bool IsUnseen = false;
    /// For a collective: its communicator, and the innermost branch around it.
    const Communicator *Comm = nullptr;
    unsigned Inside = 0;
    /// A loop has come to it before.
    bool IsRepeat = false;
    /// It is given the rank, as an argument or as the root.
    bool TakesRank = false;
    /// It ends the program, and with it every wait.
    bool Aborts = false;
  };

  struct Suspect {
    DivergentCollective Found;
    /// Zero at the rank that the test names.
    Integer Distance;
    /// Its place among the visits.
    std::size_t At = 0;
  };

  [[nodiscard]] bool mayAnswer(const Visit &Other,
                               const Suspect &Divergent) const;
  [[nodiscard]] bool isAnswered(const Suspect &Divergent) const;

  const analysis::ModuleIndex &Unit;
  /// Of the current run.
  std::vector<Visit> Visits;
  std::set<Place> Visited;
  std::vector<Suspect> Suspects;
  /// Of all runs. A call is excused for good if any run excuses it.
  llvm::MapVector<const ir::Node *, DivergentCollective> Unanswered;
  llvm::DenseSet<const ir::Node *> Excused;
  llvm::DenseSet<const ir::Node *> UnderRankTest;
};

} // namespace mpitidy::engine

#endif
