// The bytes that the program itself reads and writes.

#ifndef MPITIDY_LIB_ENGINE_MEMORY_ACCESSES_H
#define MPITIDY_LIB_ENGINE_MEMORY_ACCESSES_H

#include "lib/engine/memory/Value.h"

namespace mpitidy::engine {

struct MemoryAccess {
  const Value &At;
  Integer Bytes;
  bool Writes = false;
};

/// The accesses that a builtin certainly makes through its operands.
llvm::SmallVector<MemoryAccess, 2> accessesOf(const ir::Node &Call,
                                              llvm::ArrayRef<Value> Given);

} // namespace mpitidy::engine

#endif
