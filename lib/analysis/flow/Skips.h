// Finds the paths on which a function begins something and fails to end it.
//
// An arm that the program spells is taken to run, or it would be dead code. So
// it suffices that an arm always comes after the beginning, never after an end,
// and leads to none.

#ifndef MPITIDY_LIB_ANALYSIS_FLOW_SKIPS_H
#define MPITIDY_LIB_ANALYSIS_FLOW_SKIPS_H

#include "lib/analysis/flow/Variation.h"

namespace mpitidy::flow {

/// An arm from which no path comes to an end, while one from its sibling does.
struct Skip {
  Point Branch;
  bool Holds = false;
  /// The steps that the arm leads to, in the order in which they are reached.
  std::vector<StepId> Path;
  /// The jump or the exit that passes the end; null if the end lies in the
  /// other arm.
  const ir::Node *Jump = nullptr;
};

/// The skips that report no error. `IsRelated` names the branches that may tell
/// whether there is anything to end.
std::vector<Skip> findSkips(Variation &Known, Point Begin,
                            llvm::function_ref<bool(Point)> MayEnd,
                            llvm::function_ref<bool(Point)> IsRelated);

/// The step that makes the call; empty if no path comes to it.
Point stepOf(Activation &In, const ir::Node &Call);

} // namespace mpitidy::flow

#endif
