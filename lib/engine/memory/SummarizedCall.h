// Applies to memory a call that is not followed, from its callee's effects.

#ifndef MPITIDY_LIB_ENGINE_MEMORY_SUMMARIZEDCALL_H
#define MPITIDY_LIB_ENGINE_MEMORY_SUMMARIZEDCALL_H

#include "lib/analysis/FieldRanges.h"
#include "lib/engine/memory/Memory.h"
#include "lib/link/project/Effects.h"

namespace mpitidy::engine {

struct PassedValue {
  Value Holds;
  /// The callee cannot write through it.
  bool IsConstant = false;
};

/// Forgets what the callee may change, and no more. `YieldsPointer` says that
/// its result may point to anything that it can reach.
void forgetChangedBy(Memory &Heap, const link::Effects &Callee,
                     llvm::ArrayRef<PassedValue> Arguments, bool YieldsPointer,
                     analysis::FieldRanges &Fields);

} // namespace mpitidy::engine

#endif
