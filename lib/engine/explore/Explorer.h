// Decides which runs of a function to make, and makes them.

#ifndef MPITIDY_LIB_ENGINE_EXPLORE_EXPLORER_H
#define MPITIDY_LIB_ENGINE_EXPLORE_EXPLORER_H

#include "lib/engine/events/Cutoff.h"
#include "lib/engine/events/Observer.h"
#include "lib/engine/events/Statistics.h"

#include "llvm/Support/raw_ostream.h"

namespace mpitidy::engine {

struct ExploreOptions {
  /// Replaces the guessed worlds if it is not empty.
  llvm::ArrayRef<int> ProcessCounts;
  /// The runs of the functions with this name are described on `Trace`.
  llvm::StringRef Traced;
  llvm::raw_ostream *Trace = nullptr;
};

/// Runs each function that reaches MPI: first with symbols, then as each rank
/// of some small worlds, and then again for the arms of its branches on input.
std::vector<Cutoff>
explore(const ir::Module &Unit, const ExploreOptions &Options,
        Observer &Watcher, Statistics &Stats,
        llvm::function_ref<bool(const ir::Function &)> IsRoot);

} // namespace mpitidy::engine

#endif
