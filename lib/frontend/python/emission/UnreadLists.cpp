#include "lib/frontend/python/emission/UnreadLists.h"

#include "llvm/ADT/EquivalenceClasses.h"

namespace mpitidy::frontend::python {

using ir::Builtin;
using ir::NodeKind;

static const ir::Variable *loadedBy(const ir::Node &Each) {
  return Each.is(NodeKind::Load) ? Each.operand(0).Var : nullptr;
}

namespace {

struct ListUses {
  void visit(const ir::Node &Each);

  /// The variables that may hold the same list.
  llvm::EquivalenceClasses<const ir::Variable *> Copies;
  /// Those that are used for anything else, or may hold a list from outside.
  llvm::DenseSet<const ir::Variable *> Open;
  std::vector<std::pair<const ir::Node *, const ir::Variable *>> Appends;
};

} // namespace

void ListUses::visit(const ir::Node &Each) {
  if (Each.is(Builtin::ListCreate) && loadedBy(Each.operand(0)))
    return;
  if (Each.is(NodeKind::Store)) {
    const ir::Node &To = Each.operand(0);
    const ir::Node &From = Each.operand(1);
    if (To.Var && !To.Var->IsGlobal && From.is(Builtin::Allocate)) {
      visit(From);
      return;
    }
    if (To.Var && !To.Var->IsGlobal && loadedBy(From)) {
      Copies.unionSets(To.Var, loadedBy(From));
      if (loadedBy(From)->IsGlobal)
        Open.insert(To.Var);
      return;
    }
    if (To.is(Builtin::ListAppend) && loadedBy(To.operand(0)) &&
        !loadedBy(To.operand(0))->IsGlobal && loadedBy(From) &&
        From.Ty->is(ir::TypeKind::Handle)) {
      Appends.emplace_back(&Each, loadedBy(To.operand(0)));
      return;
    }
  }
  if (Each.Var)
    Open.insert(Each.Var);
  if (Each.is(NodeKind::Call) && Each.Callee && Each.Callee->Body)
    visit(*Each.Callee->Body);
  for (const ir::Node *Operand : Each.Operands)
    visit(*Operand);
}

llvm::DenseSet<const ir::Node *> findIdleAppends(const ir::Node &Body) {
  ListUses Found;
  Found.visit(Body);
  llvm::DenseSet<const ir::Node *> Idle;
  for (auto [Append, List] : Found.Appends) {
    Found.Copies.insert(List);
    if (llvm::none_of(Found.Copies.members(List), [&](const auto *Each) {
          return Found.Open.contains(Each);
        }))
      Idle.insert(Append);
  }
  return Idle;
}

} // namespace mpitidy::frontend::python
