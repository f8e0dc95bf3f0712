#include "lib/engine/Halves.h"
#include "lib/engine/Call.h"
#include "lib/ir/Search.h"

namespace mpitidy::engine {

using ir::NodeKind;

Halves::Halves(const ir::Module &Unit) {
  for (const ir::Function &Owner : Unit.Functions) {
    if (!Owner.Body || !Owner.ReachesMpi)
      continue;
    ir::forEachNode(*Owner.Body, [&](const ir::Node &Each) {
      if (Each.is(NodeKind::Address))
        ++Uses[Each.Var];
      else if (Each.is(NodeKind::Store) && Each.operand(0).Var)
        --Uses[Each.operand(0).Var];
      else if (Each.is(NodeKind::Loop))
        findCommandWaits(Each);
    });
  }
}

void Halves::findCommandWaits(const ir::Node &Loop) {
  llvm::SmallVector<const ir::Node *> Calls;
  llvm::DenseSet<const ir::Variable *> Tested;
  for (llvm::SmallVector<const ir::Node *> Work{&Loop}; !Work.empty();) {
    const ir::Node &Next = *Work.pop_back_val();
    if (Next.is(NodeKind::If) || &Next == &Loop)
      ir::forEachNode(Next.operand(0),
                      [&](const ir::Node &Each) { Tested.insert(Each.Var); });
    if (Next.is(NodeKind::MpiCall) && !Next.Operands.empty())
      Calls.push_back(&Next);
    else if (&Next == &Loop ||
             (!Next.is(NodeKind::If) && !Next.is(NodeKind::Loop)))
      Work.append(Next.Operands);
  }
  for (const ir::Node *Each : Calls)
    if (const ir::Variable *Command = Each->operand(0).unconverted().Var;
        Command && Command->Ty->isIntegral() && Tested.contains(Command))
      CommandWaits.insert(Each);
}

bool Halves::sendsCommand(const Call &Made) const {
  if (Made.isRoot() != true || Made.footprints().size() != 1)
    return false;
  const ir::Variable *Var =
      Made.footprints().front().Buffer->Source->unconverted().Var;
  return Var && !Var->IsGlobal && Uses.lookup(Var) == 1;
}

bool Halves::isWorkersHalf(const Call &Made) const {
  if (Made.isRoot() == false && Made.footprints().size() == 1 &&
      CommandWaits.contains(&Made.Site))
    return true;
  return llvm::any_of(Made.footprints(), [](const Footprint &Each) {
    return Each.Buffer->Formal->RootOnly &&
           (Each.Buffer->Source->unconverted().is(NodeKind::Integer) ||
            (Each.Count->Holds.constant() == 0 &&
             Each.Count->Source->unconverted().is(NodeKind::Integer)));
  });
}

bool isAmongNeighbors(const mpi::Procedure &Called) {
  return llvm::any_of(Called.Transfers, [](const mpi::Transfer &Each) {
    return Each.Peers == mpi::Length::Rule::InNeighbors;
  });
}

} // namespace mpitidy::engine
