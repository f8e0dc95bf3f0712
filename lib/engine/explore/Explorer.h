// Decides which runs of a function to make, and makes them.

#ifndef MPITIDY_LIB_ENGINE_EXPLORE_EXPLORER_H
#define MPITIDY_LIB_ENGINE_EXPLORE_EXPLORER_H

#include "lib/engine/events/Cutoff.h"
#include "lib/engine/events/Observer.h"
#include "lib/engine/events/Statistics.h"

namespace mpitidy::engine {

/// Runs each function that reaches MPI: first with symbols, then as each rank
/// of some small worlds, and then again for the arms of its branches on input.
/// `ProcessCounts` replaces the guessed worlds if it is not empty.
std::vector<Cutoff>
explore(const ir::Module &Unit, llvm::ArrayRef<int> ProcessCounts,
        Observer &Watcher, Statistics &Stats,
        llvm::function_ref<bool(const ir::Function &)> IsRoot);

} // namespace mpitidy::engine

#endif
