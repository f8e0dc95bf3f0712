#include "lib/analysis/Polling.h"

#include "lib/analysis/AccessPath.h"
#include "lib/ir/Search.h"

namespace mpitidy::analysis {

using ir::NodeKind;

/// Returns `flag` for `!flag` and for `flag == 0`; otherwise null.
static const ir::Variable *awaitedFlag(const ir::Node &Condition) {
  const ir::Node &Test = Condition.unconverted();
  bool IsZeroTest = Test.is(NodeKind::Binary) &&
                    Test.Op == ir::Operator::Equal &&
                    Test.operand(1).unconverted().is(NodeKind::Integer) &&
                    Test.operand(1).unconverted().number() == 0;
  if (!IsZeroTest && !Test.is(NodeKind::Not))
    return nullptr;
  return variableReadBy(Test.operand(0));
}

/// Returns false if the tree may leave the loop, communicate or set the flag,
/// other than by one call that it always makes.
static bool findOnlyCall(const ModuleIndex &Unit, const ir::Node &Tree,
                         const ir::Variable &Flag, bool IsAlwaysRun,
                         const ir::Node *&Found) {
  if (Tree.is(NodeKind::MpiCall)) {
    const mpi::Procedure *Called = Unit.procedure(Tree);
    std::optional<unsigned> Place =
        Called ? Called->find(mpi::Role::Flag) : std::nullopt;
    return Place && IsAlwaysRun && !Called->WorksAnytime &&
           Tree.operand(*Place).unconverted().Var == &Flag &&
           !std::exchange(Found, &Tree);
  }
  if (Tree.is(NodeKind::Goto) || Tree.is(NodeKind::Return) ||
      Tree.is(NodeKind::IndirectCall) ||
      (Tree.is(NodeKind::Call) &&
       Unit.Link.effectsOf(Tree.Callee)
           .has(link::Trait::CallsMpi | link::Trait::CallsUnknown)) ||
      Tree.is(ir::Builtin::Exit) || Tree.is(ir::Builtin::Abort) ||
      (Tree.is(NodeKind::Address) && Tree.Var == &Flag))
    return false;
  if (variableReadBy(Tree) == &Flag)
    return true;
  bool Branches = Tree.is(NodeKind::If) || Tree.is(NodeKind::Loop) ||
                  Tree.is(NodeKind::Try) || Tree.is(NodeKind::And) ||
                  Tree.is(NodeKind::Or);
  return llvm::all_of(Tree.Operands, [&](const ir::Node *Operand) {
    return findOnlyCall(Unit, *Operand, Flag, IsAlwaysRun && !Branches, Found);
  });
}

/// Whether the loop assigns to a variable that the call's arguments name.
static bool changesArguments(const ir::Node &Tree, const ir::Node &Call) {
  if (Tree.is(NodeKind::Store) || Tree.is(NodeKind::Update))
    if (const ir::Variable *Var = variableWrittenBy(Tree);
        Var ? names(Call, *Var) : !Tree.Ty->is(ir::TypeKind::Real))
      return true;
  return llvm::any_of(Tree.Operands, [&](const ir::Node *Operand) {
    return changesArguments(*Operand, Call);
  });
}

const ir::Node *findPoll(const ModuleIndex &Unit, const ir::Node &Loop) {
  const ir::Variable *Flag = awaitedFlag(Loop.operand(0));
  const ir::Node *Found = nullptr;
  if (!Flag || Flag->IsGlobal ||
      !findOnlyCall(Unit, Loop.operand(1), *Flag, true, Found) ||
      !findOnlyCall(Unit, Loop.operand(2), *Flag, true, Found) || !Found ||
      changesArguments(Loop, *Found))
    return nullptr;
  return Found;
}

} // namespace mpitidy::analysis
