// What the models of the GPU runtimes and of kernels share.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_MODELS_GPU_H
#define MPITIDY_LIB_FRONTEND_CLANG_MODELS_GPU_H

#include "lib/frontend/clang/lowering/Calls.h"
#include "lib/ir/Device.h"

namespace mpitidy::frontend::library {

/// A `Device` builtin for the runtime's function `Name`.
ir::Node *deviceOperation(Body &Code, ir::DeviceOperation Does,
                          const ir::Type *Ty, Operands From,
                          llvm::StringRef Name);
/// A stream or an event, through which nothing is written.
ir::Node *deviceHandle(Body &Code, const clang::Expr *Handle);
/// The two operands of a queue. `Stream` is null for the default one.
Steps queueOperands(Body &Code, const clang::Expr *Stream);

} // namespace mpitidy::frontend::library

#endif
