#include "lib/ir/Module.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace mpitidy::ir {

llvm::iterator_range<llvm::pointee_iterator<const Node *const *>>
Module::nodes() const {
  auto &[Found, ArenaSize] = NodesInUse;
  if (ArenaSize != NodeArena.size()) {
    NodesInUse = {{}, NodeArena.size()};
    // A node that only reads may be the operand of several others.
    llvm::DenseSet<const Node *> Seen;
    auto Collect = [&](const Node *Tree) {
      for (llvm::SmallVector<const Node *, 32> Work{Tree}; !Work.empty();) {
        const Node *Next = Work.pop_back_val();
        if (!Next || !Seen.insert(Next).second)
          continue;
        Found.push_back(Next);
        llvm::append_range(Work, llvm::reverse(Next->Operands));
      }
    };
    for (const Function &Each : Functions)
      Collect(Each.Body);
    for (const Variable &Each : Variables)
      Collect(Each.Initializer);
  }
  return llvm::make_pointee_range(llvm::ArrayRef(Found));
}

} // namespace mpitidy::ir
