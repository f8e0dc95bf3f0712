// Puts what a wrapper or an allocator stands for in the place of its call.

#ifndef MPITIDY_LIB_LINK_MODELS_H
#define MPITIDY_LIB_LINK_MODELS_H

#include "lib/ir/Builder.h"

namespace mpitidy::link {

struct Replacement {
  /// What the call becomes, and the MPI call or the builtin within that.
  const ir::Node *Whole = nullptr;
  const ir::Node *Core = nullptr;
};

/// `Call` has its operands, and must fit the model. It is not changed.
/// `Library` and `Setup` stand for code without MPI that changes what it is
/// given, and that may change anything.
Replacement applyModel(const ir::Model &Known, const ir::Node &Call,
                       ir::Builder &Make, ir::TypeSource &Types,
                       const ir::Function &Library, const ir::Function &Setup);

} // namespace mpitidy::link

#endif
