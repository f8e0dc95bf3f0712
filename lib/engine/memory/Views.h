// Strided views, and the copies that calls get in their place.

#ifndef MPITIDY_LIB_ENGINE_MEMORY_VIEWS_H
#define MPITIDY_LIB_ENGINE_MEMORY_VIEWS_H

#include "lib/engine/memory/Memory.h"

namespace mpitidy::engine {

/// Runs `Builtin::Pack`.
Value pack(Memory &Heap, const ir::Node &Call, llvm::ArrayRef<Value> Given);

} // namespace mpitidy::engine

#endif
