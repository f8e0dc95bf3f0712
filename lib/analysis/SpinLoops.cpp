#include "lib/analysis/SpinLoops.h"

#include "lib/ir/Search.h"

namespace mpitidy::analysis {

using ir::NodeKind;

/// Whether the statement always steps a variable that `Test` reads.
static bool stepsTowards(const ir::Node &Statement, const ir::Node &Test) {
  if (Statement.is(NodeKind::Block))
    return llvm::any_of(Statement.Operands, [&](const ir::Node *Each) {
      return stepsTowards(*Each, Test);
    });
  if (!Statement.is(NodeKind::Update) && !Statement.is(NodeKind::Store))
    return false;
  const ir::Variable *Counter = Statement.operand(0).Var;
  if (!Counter || !ir::names(Test, *Counter))
    return false;
  // A sum of flags grows only as other processes set them.
  const ir::Node &Amount = Statement.operand(1);
  return (Statement.is(NodeKind::Update) || ir::names(Amount, *Counter)) &&
         !ir::anyNode(Amount, [](const ir::Node &Each) {
           return Each.is(NodeKind::Call) ||
                  (Each.is(NodeKind::Load) && !Each.operand(0).Var);
         });
}

bool maySpin(ModuleIndex &Unit, const ir::Node &Loop) {
  const ir::Node &Test = Loop.operand(0).unconverted();
  const ModuleIndex::LoopEffects Does = Unit.effectsOf(Loop);
  if ((Test.is(NodeKind::Integer) && Test.number() == 0) ||
      Does.CallsCollective || Does.Poll)
    return false;
  const bool Counts =
      Test.is(NodeKind::Binary) && (stepsTowards(Loop.operand(2), Test) ||
                                    stepsTowards(Loop.operand(1), Test));
  return !Counts || ir::anyNode(Loop, [&](const ir::Node &Each) {
    return Each.is(NodeKind::Return) ||
           (Each.is(NodeKind::Goto) && !Unit.holdsLabel(Loop, Each.label()));
  });
}

} // namespace mpitidy::analysis
