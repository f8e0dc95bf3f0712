#include "lib/analysis/RowTable.h"

#include "lib/analysis/AccessPath.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::analysis {

using ir::NodeKind;

/// Finds the one store of a pointer. Returns false if there is another, or
/// anything else that could change a pointer or the counter.
static bool findOnlyStore(const ir::Node &Tree, const ir::Variable &Counter,
                          const ir::Node *&Found) {
  if (Tree.is(NodeKind::Store) || Tree.is(NodeKind::Update)) {
    const ir::Variable *Written = variableWrittenBy(Tree);
    if (Written == &Counter)
      return false;
    if (Tree.Ty->is(ir::TypeKind::Pointer) && !Written)
      return Tree.is(NodeKind::Store) && !std::exchange(Found, &Tree);
  }
  if (Tree.Kind >= NodeKind::Call)
    return Tree.is(ir::Builtin::Pure) || Tree.is(ir::Builtin::Abort) ||
           Tree.is(ir::Builtin::Exit) || Tree.is(ir::Builtin::Thread);
  return llvm::all_of(Tree.Operands, [&](const ir::Node *Operand) {
    return findOnlyStore(*Operand, Counter, Found);
  });
}

const ir::Node *findRowStore(const ir::Node &Loop) {
  const ir::Node &Step = Loop.operand(2);
  const ir::Variable *Counter = variableWrittenBy(Step);
  if (!Counter || !Step.is(NodeKind::Update) ||
      Step.Op > ir::Operator::Subtract ||
      !Step.operand(1).unconverted().is(NodeKind::Integer))
    return nullptr;
  const ir::Node *Found = nullptr;
  if (!findOnlyStore(Loop.operand(1), *Counter, Found) || !Found ||
      !Found->operand(0).is(NodeKind::Index))
    return nullptr;
  return variableReadBy(Found->operand(0).operand(1)) == Counter ? Found
                                                                 : nullptr;
}

} // namespace mpitidy::analysis
