// Looks outside a branch for the other ranks' part of a collective.

#ifndef MPITIDY_LIB_ENGINE_DIVERGENCE_OTHERHALVES_H
#define MPITIDY_LIB_ENGINE_DIVERGENCE_OTHERHALVES_H

#include "lib/engine/divergence/Collectives.h"

namespace mpitidy::engine {

/// Two ranks that take different arms of a branch.
struct Parting {
  flow::Point Branch;
  const flow::Evidence &Cause;
  /// The outcome at the rank that makes the collective.
  bool Holds = false;
  flow::Viewpoint Maker;
  flow::Viewpoint Absent;

  [[nodiscard]] flow::StepId arm(bool OfMaker) const {
    return Branch.In->Flow.arm({Branch.At, OfMaker == Holds});
  }
  /// Whether each rank can tell which arm the others take.
  [[nodiscard]] bool isPublic() const {
    return Cause.Is == flow::Variance::Rank &&
           (!Cause.AssignedUnder || Cause.Premises.empty());
  }
};

/// Finds a call in which the absent rank may make its part before the branch or
/// after it, between the nearest collectives that both make. Returns the
/// collective itself if another function may hold that part, or else null.
/// `Skipped` are the steps that only the maker takes.
const ir::Node *findHalfAround(Collectives &Calls, Parting &Ranks,
                               const Collective &Made,
                               const llvm::DenseSet<flow::StepId> &Skipped);

/// Whether only some ranks may come to the step, while others make their part
/// of the collective elsewhere. With `ByOwnGuards`, the branches around the
/// step count, as well as those around the calls that lead to it.
bool mayBeForSomeRanks(Collectives &Calls, flow::Point Reached,
                       const Collective &Made, bool ByOwnGuards);

/// Whether a condition that is not known to vary may still part the ranks on
/// their way to the call, since its other arm has a matching one.
bool mayHaveOtherArm(Collectives &Calls, const Collective &Made);

} // namespace mpitidy::engine

#endif
