// Finds ranks that send to each other before either receives, without running
// them together.
//
// A world shows this only if it knows the partners, and has met no code out of
// view. Here it suffices that the partners run the same exchange.

#ifndef MPITIDY_LIB_ENGINE_DIVERGENCE_MUTUALSENDS_H
#define MPITIDY_LIB_ENGINE_DIVERGENCE_MUTUALSENDS_H

#include "lib/analysis/flow/Variation.h"
#include "lib/engine/events/MutualSend.h"

namespace mpitidy::engine {

/// The first such send of the function and its helpers. `GivenCounts` replace
/// the guessed process counts, unless they are empty.
std::optional<MutualSend> findMutualSend(flow::Variation &Known,
                                         const ir::Function &Root,
                                         llvm::ArrayRef<int> GivenCounts);

} // namespace mpitidy::engine

#endif
