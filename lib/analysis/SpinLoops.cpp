#include "lib/analysis/SpinLoops.h"

#include "lib/analysis/ModuleIndex.h"
#include "lib/ir/Search.h"
#include "lib/ir/Threads.h"

namespace mpitidy::analysis {

using ir::NodeKind;

/// Whether the loop does more with the variable than read it.
static bool mayChange(const ir::Node &Loop, const ir::Variable &Var) {
  return ir::anyNode(Loop, [&](const ir::Node &Each) {
    return !Each.is(NodeKind::Load) &&
           llvm::any_of(Each.Operands, [&](const ir::Node *Operand) {
             return Operand->Var == &Var;
           });
  });
}

/// Whether the statement always steps a variable that the loop tests.
static bool stepsTowards(const ir::Node &Statement, const ir::Node &Loop) {
  if (Statement.is(NodeKind::Block))
    return llvm::any_of(Statement.Operands, [&](const ir::Node *Each) {
      return stepsTowards(*Each, Loop);
    });
  if (!Statement.is(NodeKind::Update) && !Statement.is(NodeKind::Store))
    return false;
  const ir::Variable *Counter = Statement.operand(0).Var;
  if (!Counter || !ir::names(Loop.operand(0), *Counter))
    return false;
  // A sum of flags grows only as other processes set them.
  const ir::Node &Amount = Statement.operand(1);
  return (Statement.is(NodeKind::Update) || ir::names(Amount, *Counter)) &&
         !ir::anyNode(Amount, [&](const ir::Node &Each) {
           if (!Each.is(NodeKind::Load))
             return Each.is(NodeKind::Call);
           const ir::Variable *Read = Each.operand(0).Var;
           return !Read || (Read != Counter && mayChange(Loop, *Read));
         });
}

static bool maySpin(ModuleIndex &Unit, const ir::Node &Loop) {
  const ir::Node &Test = Loop.operand(0).unconverted();
  const ModuleIndex::LoopEffects Does = Unit.effectsOf(Loop);
  if ((Test.is(NodeKind::Integer) && Test.number() == 0) ||
      Does.CallsCollective || Does.Poll)
    return false;
  const bool Counts =
      Test.is(NodeKind::Binary) && (stepsTowards(Loop.operand(2), Loop) ||
                                    stepsTowards(Loop.operand(1), Loop));
  return !Counts || ir::anyNode(Loop, [&](const ir::Node &Each) {
    return Each.is(NodeKind::Return) ||
           (Each.is(NodeKind::Goto) && !Unit.holdsLabel(Loop, Each.label()));
  });
}

Spin spinOf(ModuleIndex &Unit, const ir::Node &Loop) {
  if (!maySpin(Unit, Loop))
    return Spin::Never;
  return !Unit.effectsOf(Loop).CallsMpi &&
                 ir::anyNode(Loop,
                             [](const ir::Node &Each) {
                               return ir::synchronizes(Each);
                             })
             ? Spin::ForThread
             : Spin::ForProcess;
}

} // namespace mpitidy::analysis
