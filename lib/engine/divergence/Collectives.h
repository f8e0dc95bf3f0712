// Tells which collectives a step of a flow graph certainly makes, or may make.

#ifndef MPITIDY_LIB_ENGINE_DIVERGENCE_COLLECTIVES_H
#define MPITIDY_LIB_ENGINE_DIVERGENCE_COLLECTIVES_H

#include "lib/analysis/flow/ErrorPaths.h"

namespace mpitidy::engine {

/// A call that all the ranks of a group must make: a collective, or
/// `MPI_Finalize`.
struct Collective {
  flow::Point Call;
  const mpi::Procedure *Called = nullptr;
  const flow::Value *Group = nullptr;
  /// The step that it was looked for in makes no other before it.
  bool IsFirst = true;

  [[nodiscard]] bool isFinalize() const {
    return Called->Does == mpi::Effect::Finalize;
  }
};

class Collectives {
public:
  /// With `AreExchanges`, the calls in question are receives from a neighbour
  /// instead. Ranks that each send to one and receive from another must keep in
  /// step as they do for a collective.
  Collectives(flow::Variation &Known, bool AreExchanges)
      : Known(Known), Graph(Known.Graph), AreExchanges(AreExchanges) {}

  /// Empty unless the step is itself such a call.
  std::optional<Collective> at(flow::Point Each);
  /// The first few that the rank makes in the step, unless an error stops it. A
  /// callee's call under a condition that its arguments leave open is not one.
  llvm::SmallVector<Collective, 2> certainIn(flow::Point Each,
                                             flow::Viewpoint &Rank);
  /// Whether code in view may make one in the step.
  [[nodiscard]] bool mayBeIn(flow::Point Each) const;
  /// Whether the step calls code that may take part in any.
  [[nodiscard]] bool isUnseen(flow::Point Each) const;
  /// Whether code in view may make another rank's part of `Wanted` in the step.
  [[nodiscard]] bool mayMatch(flow::Point Each, const Collective &Wanted) const;

  flow::Variation &Known;
  flow::Values &Graph;
  flow::ErrorPaths Errors{Graph};
  const bool AreExchanges;

private:
  bool isExchange(flow::Point Each, const mpi::Procedure &Called);
  void collect(flow::Point Each, flow::Viewpoint &Rank,
               llvm::SmallVectorImpl<Collective> &Found, bool &IsFirst);
};

/// Whether the call is given a communicator or another handle.
bool takesHandle(const ir::Node &Call);

} // namespace mpitidy::engine

#endif
