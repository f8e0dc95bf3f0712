// Pointer arithmetic and operations on whole objects, which need the size of a
// type.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_LOWERING_MEMORY_H
#define MPITIDY_LIB_FRONTEND_CLANG_LOWERING_MEMORY_H

#include "lib/frontend/clang/lowering/Body.h"

namespace mpitidy::frontend {

class MemoryOperations : BodyPart {
public:
  using BodyPart::BodyPart;

  ir::Node *sizeOf(clang::QualType T);
  /// The address `Index` elements after `Pointer`.
  ir::Node *advance(ir::Node *Pointer, ir::Node *Index,
                    clang::QualType Element);
  /// The address `Index` elements before `Pointer`.
  ir::Node *retreat(ir::Node *Pointer, ir::Node *Index,
                    clang::QualType Element);
  /// The number of elements from `First` to `Last`.
  ir::Node *distance(ir::Node *First, ir::Node *Last, clang::QualType Element);
  /// Moves the pointer or iterator of type `T` at `Place` by `Count` elements.
  ir::Node *movePointer(ir::Node *Place, ir::Operator Op, ir::Node *Count,
                        clang::QualType T);

  /// Sets the bytes at `Place` to zero.
  ir::Node *clear(ir::Node *Place, ir::Node *Bytes);
  ir::Node *copyBytes(ir::Node *To, ir::Node *From, clang::QualType T);
  /// Makes the `T` at `Place` unknown.
  ir::Node *forget(ir::Node *Place, clang::QualType T);
  /// Makes a new `T` at `Place`, of which nothing is known.
  ir::Node *makeUnknown(Saved Place, clang::QualType T);
};

} // namespace mpitidy::frontend

#endif
