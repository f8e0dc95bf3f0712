// Finds collectives that a test of the rank keeps some ranks away from.
//
// Matching the ranks of a world needs all their code in view. This needs only
// the symbolic run: a guarded collective is divergent if the other ranks come
// to nothing that could be their part of it.

#ifndef MPITIDY_LIB_ENGINE_DIVERGENCE_DIVERGENTCOLLECTIVES_H
#define MPITIDY_LIB_ENGINE_DIVERGENCE_DIVERGENTCOLLECTIVES_H

#include "lib/engine/divergence/StoredRanks.h"
#include "lib/engine/events/Observer.h"
#include "lib/engine/events/OpenBranches.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace mpitidy::engine {

class DivergentCollectives {
public:
  explicit DivergentCollectives(const analysis::ModuleIndex &Unit)
      : Stored(Unit), Unit(Unit) {}

  /// Records an MPI call. `Under` has all the open branches, and `Arms` those
  /// that enclose the call.
  void meet(const MpiCall &Reached, const OpenBranches &Under,
            const OpenBranches &Arms);
  /// Records a call out of view that may communicate.
  void meet(const ir::Node &Site, llvm::ArrayRef<Value> Arguments,
            const Constraints &Known, const OpenBranches &Under);
  void meetAbort(const Constraints &Known, const OpenBranches &Under);
  void endRun(bool IsComplete);
  /// Returns the collectives that some run left unmatched. Call it after every
  /// function has run.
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
    unsigned InnermostBranch = 0;
    /// An earlier iteration of a loop has made the same call.
    bool IsRepeat = false;
    /// The call is given the rank, as an argument or as the root.
    bool TakesRank = false;
    /// The call ends the program, and with it every wait.
    bool Aborts = false;
  };

  /// A collective that one rank makes alone, or that all ranks but one make.
  struct Suspect {
    DivergentCollective Found;
    /// This is zero exactly at the rank that the test singles out.
    Integer Distance;
    /// Its index in `Visits`.
    std::size_t At = 0;
    /// The trace of its run, or null.
    Trace *Log = nullptr;
  };

  [[nodiscard]] const char *whyExempt(const MpiCall &Reached,
                                      const OpenBranches &Under,
                                      const OpenBranches &Arms) const;
  [[nodiscard]] bool mayMatch(const Visit &Other,
                              const Suspect &Divergent) const;
  [[nodiscard]] const Visit *findMatch(const Suspect &Divergent) const;
  [[nodiscard]] const ir::Node *
  findMatchElsewhere(const DivergentCollective &Found) const;
  void traceOutcome(const Suspect &Divergent, const Visit *Match,
                    bool IsComplete) const;

  const analysis::ModuleIndex &Unit;
  // The state of the current run.
  std::vector<Visit> Visits;
  std::set<Place> Visited;
  std::vector<Suspect> Suspects;
  // The results of all runs so far. One run's match excuses a call for good.
  llvm::MapVector<const ir::Node *, DivergentCollective> Unmatched;
  llvm::DenseSet<const ir::Node *> Excused;
  llvm::SetVector<const ir::Node *> UnderRankTest;
};

} // namespace mpitidy::engine

#endif
