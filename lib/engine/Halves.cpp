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

/// Whether each trip of a loop begins with a broadcast that says what to do.
static bool awaitsCommand(const Call &Made) {
  if (Made.isRoot() != false || Made.footprints().size() != 1)
    return false;
  const ir::Variable *Command =
      Made.footprints().front().Buffer->Source->unconverted().Var;
  auto Decides = [&](const ir::Node &Part) {
    return Part.is(ir::NodeKind::If) && ir::names(Part.operand(0), *Command);
  };
  auto Guards = [&](const ir::Node &Part) {
    return Part.is(ir::NodeKind::If) && ir::contains(Part, Made.Site);
  };
  return Command && Command->Ty->isIntegral() &&
         ir::anyNode(*Made.Site.Owner->Body, [&](const ir::Node &Loop) {
           return Loop.is(ir::NodeKind::Loop) &&
                  ir::contains(Loop, Made.Site) && !ir::anyNode(Loop, Guards) &&
                  (ir::names(Loop.operand(0), *Command) ||
                   ir::anyNode(Loop, Decides));
         });
}

bool isWorkersHalf(const Call &Made) {
  return awaitsCommand(Made) ||
         llvm::any_of(Made.footprints(), [](const Footprint &Each) {
           return Each.Buffer->Formal->RootOnly &&
                  (Each.Buffer->Source->unconverted().is(
                       ir::NodeKind::Integer) ||
                   (Each.Count->Holds.constant() == 0 &&
                    Each.Count->Source->unconverted().is(
                        ir::NodeKind::Integer)));
         });
}

bool isAmongNeighbors(const mpi::Procedure &Called) {
  return llvm::any_of(Called.Transfers, [](const mpi::Transfer &Each) {
    return Each.Peers == mpi::Length::Rule::InNeighbors;
  });
}

} // namespace mpitidy::engine
