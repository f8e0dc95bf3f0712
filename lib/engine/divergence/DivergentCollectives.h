// Finds collectives that a test of the rank keeps some ranks away from.
//
// Matching the ranks of a world needs all their code in view. This needs only
// the symbolic run: a guarded collective is divergent if the other ranks come
// to nothing that could be their part of it.

#ifndef MPITIDY_LIB_ENGINE_DIVERGENCE_DIVERGENTCOLLECTIVES_H
#define MPITIDY_LIB_ENGINE_DIVERGENCE_DIVERGENTCOLLECTIVES_H

#include "lib/analysis/ModuleIndex.h"
#include "lib/engine/events/Observer.h"
#include "lib/engine/events/OpenBranches.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace mpitidy::engine {

class DivergentCollectives {
public:
  explicit DivergentCollectives(const analysis::ModuleIndex &Unit)
      : Unit(Unit) {}

  /// Records an MPI call. `Under` has all the open branches, and `Arms` those
  /// that enclose the call.
  void meet(const MpiCall &Reached, const OpenBranches &Under,
            const OpenBranches &Arms);
  /// Records a call that is not followed, and may make those collectives. See
  /// `link::Effects::Collectives`.
  void meet(const ir::Node &Site, std::uint64_t Collectives,
            llvm::ArrayRef<Value> Arguments, const Constraints &Known,
            const OpenBranches &Under);
  void meetAbort(const Constraints &Known, const OpenBranches &Under);
  void endRun(bool IsComplete);
  /// Returns the collectives that some run left unmatched.
  [[nodiscard]] std::vector<DivergentCollective> conclude() const;

private:
  /// A collective, a call out of view that may hold one, or an abort.
  struct Visit {
    const ir::Node *Site = nullptr;
    Constraints Known;
    OpenBranches Under;
    /// For a call that is not followed: the collectives that it may make.
    std::uint64_t MayCall = 0;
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
  [[nodiscard]] bool isMatchedElsewhere(const DivergentCollective &Found) const;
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
};

} // namespace mpitidy::engine

#endif
