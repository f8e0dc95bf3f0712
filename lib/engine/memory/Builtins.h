// The effects of the IR's builtins on memory.

#ifndef MPITIDY_LIB_ENGINE_MEMORY_BUILTINS_H
#define MPITIDY_LIB_ENGINE_MEMORY_BUILTINS_H

#include "lib/engine/memory/Memory.h"

namespace mpitidy::engine {

/// Runs any builtin but those that end a path.
Value runBuiltin(Memory &Heap, const ir::Node &Call,
                 llvm::ArrayRef<Value> Given);

/// Runs one of the `List…` builtins.
Value runListBuiltin(Memory &Heap, const ir::Node &Call,
                     llvm::ArrayRef<Value> Given);

/// New memory of `Bytes` that holds `Background`.
Value allocate(Memory &Heap, const ir::Node &Call, const Integer &Bytes,
               const Cell &Background);

} // namespace mpitidy::engine

#endif
