#include "lib/engine/Halves.h"
#include "lib/ir/Search.h"

namespace mpitidy::engine {

bool sendsCommand(const Call &Made) {
  if (Made.isRoot() != true || Made.footprints().size() != 1)
    return false;
  const ir::Variable *Var =
      Made.footprints().front().Buffer->Source->unconverted().Var;
  if (!Var || Var->IsGlobal)
    return false;
  int Uses = 0;
  ir::forEachNode(*Made.Site.Owner->Body, [&](const ir::Node &Each) {
    Uses += Each.is(ir::NodeKind::Address) && Each.Var == Var;
    Uses -= Each.is(ir::NodeKind::Store) && Each.operand(0).Var == Var;
  });
  return Uses == 1;
}

bool isWorkersHalf(const Call &Made) {
  return llvm::any_of(Made.footprints(), [](const Footprint &Each) {
    return Each.Buffer->Formal->RootOnly &&
           (Each.Buffer->Source->unconverted().is(ir::NodeKind::Integer) ||
            (Each.Count->Holds.constant() == 0 &&
             Each.Count->Source->unconverted().is(ir::NodeKind::Integer)));
  });
}

bool isAmongNeighbors(const mpi::Procedure &Called) {
  return llvm::any_of(Called.Transfers, [](const mpi::Transfer &Each) {
    return Each.Peers == mpi::Length::Rule::InNeighbors;
  });
}

} // namespace mpitidy::engine
