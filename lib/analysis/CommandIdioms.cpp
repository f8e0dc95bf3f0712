#include "lib/analysis/CommandIdioms.h"

#include "lib/analysis/AccessPath.h"
#include "lib/ir/Search.h"

namespace mpitidy::analysis {

using ir::NodeKind;

void CommandIdioms::add(const ir::Function &Owner) {
  if (!Owner.ReachesMpi)
    return;
  ir::forEachNode(*Owner.Body, [&](const ir::Node &Each) {
    if (Each.is(NodeKind::Address))
      ++Uses[Each.Var];
    else if (Each.is(NodeKind::Store) && variableWrittenBy(Each))
      --Uses[variableWrittenBy(Each)];
    else if (Each.is(NodeKind::Loop))
      findCommandWaits(Each);
  });
}

void CommandIdioms::findCommandWaits(const ir::Node &Loop) {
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
    if (const ir::Variable *Command =
            AccessPath(Each->operand(0)).wholeVariable();
        Command && Command->Ty->isIntegral() && Tested.contains(Command))
      CommandWaits.insert(Each);
}

} // namespace mpitidy::analysis
