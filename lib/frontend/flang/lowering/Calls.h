// Lowers calls, and passes their arguments as a compiler does.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_LOWERING_CALLS_H
#define MPITIDY_LIB_FRONTEND_FLANG_LOWERING_CALLS_H

#include "lib/frontend/flang/lowering/Geometry.h"

namespace mpitidy::fortran {

class CallLowering : BodyPart {
public:
  using BodyPart::BodyPart;

  Value call(const Expr &Call);
  /// The address to pass where an argument must be contiguous. A section with
  /// gaps becomes a `Pack`, which `UnlessSupported` names.
  Value contiguous(const Place &Of, const Expr &Source, bool MayBeWritten,
                   llvm::StringRef UnlessSupported = "");
  /// Ends the life of the copy that holds `Actual` once the call has returned.
  void endAfterCall(const Expr &Actual, const Place &Given);

private:
  Value callWithInterface(const Expr &Call, const ir::Function &Callee,
                          const Procedure &Interface,
                          llvm::ArrayRef<const Expr *> Actuals);
  Value callWithoutInterface(const Expr &Call, const ir::Function &Callee);
  /// `Result` is the type that the callee returns.
  Value emitCall(const Expr &Call, const ir::Function &Callee,
                 llvm::ArrayRef<Value> Arguments, const Type &Result);
  /// Lets the callee reach `Actual`, but not tell what it is.
  Value passUnknown(const Expr &Actual);
  Value pass(const Expr &Actual, const Entity &Dummy, Value &Length);
  Value passDescriptor(const Place &Given, const Expr &Actual,
                       const Entity &Dummy);
  Value passCopy(const Expr &Actual, const Place &Given, const Entity &Dummy);
  /// A strided view, from its first element and the other operands of a `Pack`.
  ir::Node *pack(Value First, llvm::ArrayRef<Value> Dimensions,
                 const Expr &Source, bool MayBeWritten);
  Value endOfCopy(Value Address, const Expr &Actual);
  Value unknownAddress(const Place &Of);

  /// The statements that follow the call that is being lowered.
  std::vector<Value> AfterCall;
};

} // namespace mpitidy::fortran

#endif
