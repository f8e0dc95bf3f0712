// Strided views, and the copies that calls get in their place.

#ifndef MPITIDY_LIB_ENGINE_MEMORY_VIEWS_H
#define MPITIDY_LIB_ENGINE_MEMORY_VIEWS_H

#include "lib/engine/memory/Memory.h"

namespace mpitidy::engine {

/// Runs `Builtin::Pack`.
Value pack(Memory &Heap, const ir::Node &Call, llvm::ArrayRef<Value> Given);

/// Runs a `Pure` that lib/ir/Arrays.h names; nothing for any other.
std::optional<Value> runArrayIntrinsic(Memory &Heap, const ir::Node &Call,
                                       llvm::ArrayRef<Value> Given);

/// A view with gaps, whose first element the program has a pointer to.
struct GappedView {
  /// The view, as the source spells it.
  const ir::Node *Source = nullptr;
  /// The bytes of all its elements, and of those before the first gap.
  Integer Bytes;
  Integer Run;
  /// The bytes from one run to the next; lost if that varies.
  Integer Stride;
};

/// The view that the pointer was taken from, if that certainly has gaps.
std::optional<GappedView> gappedViewAt(Memory &Heap, const Value &Pointer);

} // namespace mpitidy::engine

#endif
