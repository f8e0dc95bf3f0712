// The IR of one root and of the calls below it, as the lowering first emits it.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_EMISSION_DRAFT_H
#define MPITIDY_LIB_FRONTEND_PYTHON_EMISSION_DRAFT_H

#include "lib/ir/Module.h"

#include "llvm/ADT/DenseMap.h"

namespace mpitidy::frontend::python {

/// Each call in a draft has a callee of its own, which is a closure: it has no
/// parameters, and may name any variable of the draft. Only when the whole root
/// is lowered is it known which variables cross a call. `Lifter` then turns the
/// closures into functions.
struct Draft {
  /// Owns the nodes, variables and functions, abandoned ones too. The slots of
  /// the variables give the order in which they were made.
  ir::Module Arena;
  ir::Function &Root = Arena.Functions.emplace_back();
  /// The variable that has a callee's result at each of its returns.
  llvm::DenseMap<const ir::Function *, const ir::Variable *> Results;
  /// The function in whose source the name of a variable always means it.
  llvm::DenseMap<const ir::Variable *, const ir::Function *> Homes;
  /// Becomes `Spelling::FixRanges`.
  llvm::DenseMap<const ir::Node *, ir::Range> FixRanges;
};

} // namespace mpitidy::frontend::python

#endif
