// Decides which runs of a function to make, and makes them.

#ifndef MPITIDY_LIB_ENGINE_EXPLORE_EXPLORER_H
#define MPITIDY_LIB_ENGINE_EXPLORE_EXPLORER_H

#include "lib/analysis/ModuleIndex.h"
#include "lib/engine/events/Cutoff.h"
#include "lib/engine/events/Observer.h"
#include "lib/engine/events/Statistics.h"

namespace mpitidy::engine {

class Uniformity;

struct ExploreOptions {
  /// Replaces the guessed worlds if it is not empty.
  llvm::ArrayRef<int> ProcessCounts;
  /// The runs of the functions with this name are described on `Trace`.
  llvm::StringRef Traced;
  llvm::raw_ostream *Trace = nullptr;
};

class Exploration {
public:
  Exploration(analysis::ModuleIndex &Unit, const ExploreOptions &Options,
              Observer &Watcher, Statistics &Stats);
  ~Exploration();

  /// Runs the function, unless that has been done or it reaches no MPI: first
  /// with symbols, then as each rank of some small worlds, and then again for
  /// the arms of its branches on input.
  std::optional<Cutoff> run(const ir::Function &Root);
  /// Likewise, unless the unit has spent its steps.
  std::optional<Cutoff> runWithinBudget(const ir::Function &Root);
  /// The collectives on which the functions so far make the ranks disagree.
  [[nodiscard]] llvm::ArrayRef<DivergentCollective> divergent() const;
  /// Shows those to the observer. Call it after the last run.
  void conclude();

private:
  analysis::ModuleIndex &Unit;
  const ExploreOptions &Options;
  Observer &Watcher;
  Statistics &Stats;
  std::unique_ptr<Uniformity> Divergence;
  llvm::DenseSet<const ir::Function *> Done;
};

} // namespace mpitidy::engine

#endif
