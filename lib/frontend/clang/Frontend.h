// Lowers C and C++ to the IR.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_FRONTEND_H
#define MPITIDY_LIB_FRONTEND_CLANG_FRONTEND_H

#include "lib/frontend/clang/ast/Declared.h"
#include "lib/ir/Module.h"

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/ArrayRef.h"

#include <memory>

namespace clang {
class ASTContext;
class Preprocessor;
} // namespace clang

namespace mpitidy::frontend {

/// Lowers the functions that reach MPI or that other units can call, and what
/// they need. A position in the result is the raw encoding of a
/// `clang::SourceLocation`, possibly in a macro. The module must not outlive
/// its arguments. `Errors` are the places of the compile errors.
std::unique_ptr<ir::Module>
lowerClang(clang::ASTContext &Context, clang::Preprocessor &Macros,
           const DeclaredFunctions &Declared,
           llvm::ArrayRef<clang::SourceLocation> Errors = {});

} // namespace mpitidy::frontend

#endif
