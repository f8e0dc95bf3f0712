// Who calls whom, for any representation of functions.

#ifndef MPITIDY_LIB_IR_CALLGRAPH_H
#define MPITIDY_LIB_IR_CALLGRAPH_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallVector.h"

#include <cassert>

namespace mpitidy::ir {

/// `Vertex` is a function of the IR or a declaration of a front end. The user
/// decides what counts as a call; taking a function's address usually does.
template <typename Vertex> class CallGraph {
public:
  using Set = llvm::DenseSet<const Vertex *>;

  void addCall(const Vertex *Caller, const Vertex *Callee) {
    assert(Caller && Callee && "a call has two ends");
    auto &Known = Callers[Callee];
    // A function's calls are added together, so this drops most repeats.
    if (Known.empty() || Known.back() != Caller)
      Known.push_back(Caller);
  }

  /// Returns `Callees` and everything that calls them, directly or not.
  [[nodiscard]] Set withCallers(llvm::ArrayRef<const Vertex *> Callees) const {
    Set Found;
    for (llvm::SmallVector<const Vertex *> Work(Callees); !Work.empty();) {
      const Vertex *Next = Work.pop_back_val();
      if (!Found.insert(Next).second)
        continue;
      if (auto Known = Callers.find(Next); Known != Callers.end())
        Work.append(Known->second);
    }
    return Found;
  }

private:
  llvm::DenseMap<const Vertex *, llvm::SmallVector<const Vertex *, 2>> Callers;
};

} // namespace mpitidy::ir

#endif
