// Checks that a module is well formed, which the engine takes for granted.

#ifndef MPITIDY_LIB_IR_VERIFIER_H
#define MPITIDY_LIB_IR_VERIFIER_H

#include "lib/ir/Module.h"

#include "llvm/Support/Error.h"

namespace mpitidy::ir {

/// Fails with the first rule that the module breaks, and the place.
llvm::Error verify(const Module &Unit);

} // namespace mpitidy::ir

#endif
