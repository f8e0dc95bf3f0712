#include "lib/engine/divergence/RankSpecificCalls.h"

#include "lib/analysis/AccessPath.h"

namespace mpitidy::engine {

using ir::NodeKind;

bool sendsCommand(const analysis::ModuleIndex &Unit, const MpiCall &Made) {
  if (Made.isRoot() != true || Made.footprints().size() != 1)
    return false;
  const ir::Variable *Var =
      analysis::AccessPath(*Made.footprints().front().Buffer->Source)
          .wholeVariable();
  return Var && Unit.Commands.isUsedOnce(*Var) && !Unit.Link.View.isClosed();
}

bool isForWorkersOnly(const analysis::ModuleIndex &Unit, const MpiCall &Made) {
  if (Made.isRoot() == false && Made.footprints().size() == 1 &&
      Unit.Commands.isCommandWait(Made.Site))
    return !Unit.Link.View.isClosed();
  const bool HasPlaceholders =
      llvm::any_of(Made.footprints(), [](const Footprint &Each) {
        return Each.Buffer->Formal->RootOnly &&
               (Each.Buffer->Source->unconverted().is(NodeKind::Integer) ||
                (Each.Count->Holds.constant() == 0 &&
                 Each.Count->Source->unconverted().is(NodeKind::Integer)));
      });
  return HasPlaceholders && !Unit.Link.View.isClosed();
}

bool isAmongNeighbors(const mpi::Procedure &Called) {
  return llvm::any_of(Called.Transfers, [](const mpi::Transfer &Each) {
    return Each.Peers == mpi::Length::Rule::InNeighbors;
  });
}

} // namespace mpitidy::engine
