#include "lib/ir/Search.h"
#include "lib/ir/Module.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::ir {

bool anyNode(const Node &Tree,
             llvm::function_ref<bool(const Node &)> IsWanted) {
  for (llvm::SmallVector<const Node *, 32> Work{&Tree}; !Work.empty();) {
    const Node &Next = *Work.pop_back_val();
    if (IsWanted(Next))
      return true;
    llvm::append_range(Work, llvm::reverse(Next.Operands));
  }
  return false;
}

void forEachNode(const Node &Tree,
                 llvm::function_ref<void(const Node &)> Visit) {
  anyNode(Tree, [&](const Node &Each) {
    Visit(Each);
    return false;
  });
}

bool contains(const Node &Tree, const Node &Part) {
  return anyNode(Tree, [&](const Node &Each) { return &Each == &Part; });
}

bool names(const Node &Tree, const Variable &Var) {
  return anyNode(Tree, [&](const Node &Each) { return Each.Var == &Var; });
}

const Node &arrayOf(const Node &Address) {
  const Node &Bare = Address.unconverted();
  if (!Bare.is(NodeKind::Index))
    return Bare;
  const Node &Index = Bare.operand(1).unconverted();
  return Index.is(NodeKind::Integer) && Index.number() == 0
             ? arrayOf(Bare.operand(0))
             : Bare;
}

bool isTest(const Node &Each) {
  return Each.is(NodeKind::Not) || Each.is(NodeKind::If) ||
         (Each.is(NodeKind::Binary) && Each.Op >= Operator::Equal);
}

bool isFreshMemory(const Node &Value) {
  const Node &Bare = Value.unconverted();
  auto Allocates = [](const Node &Each) {
    return Each.is(Builtin::Allocate) || Each.is(Builtin::AllocateZeroed);
  };
  // What one call of the source is lowered to keeps its result in a temporary.
  if (Bare.is(NodeKind::Block))
    return anyNode(Bare, Allocates) &&
           anyNode(*Bare.Operands.back(), [](const Node &Each) {
             return Each.Var && Each.Var->Name.empty();
           });
  return Bare.is(NodeKind::Integer) || Allocates(Bare);
}

bool isSameTree(const Node &Left, const Node &Right) {
  const Node &A = Left.unconverted();
  const Node &B = Right.unconverted();
  return A.isSameOperation(B) && !A.is(NodeKind::Unknown) &&
         llvm::equal(A.Operands, B.Operands,
                     [](const Node *One, const Node *Other) {
                       return isSameTree(*One, *Other);
                     });
}

} // namespace mpitidy::ir
