// Hands memory and handles to code that the engine does not follow.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_LOWERING_ESCAPES_H
#define MPITIDY_LIB_FRONTEND_FLANG_LOWERING_ESCAPES_H

#include "lib/frontend/flang/lowering/Body.h"

namespace mpitidy::fortran {

/// Whether a value of this type may be, or hold, a handle or a pointer.
bool mayHoldHandles(const Type &Of);

class EscapeLowering : BodyPart {
public:
  using BodyPart::BodyPart;

  /// Evaluates `Source`, and returns what code out of view can reach through
  /// it, or null.
  Value reachableThrough(const Expr &Source, bool WithDescriptor = true);
  /// Calls an unknown procedure, which may write whatever the arguments reach.
  Value callOpaque(llvm::ArrayRef<const Expr *> Arguments, const ir::Type *Ty,
                   bool WithDescriptors = true);
  /// These let memory escape as `callOpaque` does, but run no code that could
  /// communicate.
  void escape(llvm::ArrayRef<Value> Reached);
  void escape(llvm::ArrayRef<const Expr *> Sources);
  /// Lets the handles and pointers that `Source` holds escape, but not its own
  /// memory.
  void escapeHandles(const Expr &Source);
};

} // namespace mpitidy::fortran

#endif
