#include "lib/engine/Halves.h"

namespace mpitidy::engine {

static int usesOf(const ir::Node &Tree, const ir::Variable &Var) {
  int Uses = Tree.is(ir::NodeKind::Address) && Tree.Var == &Var;
  for (const ir::Node *Operand : Tree.Operands)
    Uses += usesOf(*Operand, Var);
  return Uses - (Tree.is(ir::NodeKind::Store) && Tree.operand(0).Var == &Var);
}

bool sendsCommand(const Call &Made) {
  if (Made.isRoot() != true || Made.footprints().size() != 1)
    return false;
  const ir::Variable *Var =
      Made.footprints().front().Buffer->Source->unconverted().Var;
  return Var && !Var->IsGlobal && usesOf(*Made.Site.Owner->Body, *Var) == 1;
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
