// Walks statements, and tells how they use each variable.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_AST_USES_H
#define MPITIDY_LIB_FRONTEND_CLANG_AST_USES_H

#include "lib/frontend/clang/ast/Clang.h"

#include <cstdint>

namespace mpitidy::frontend {

/// Like `children()`, with the code that Clang keeps elsewhere: default
/// arguments, array fillers and the bodies of OpenMP regions.
void forEachChild(const clang::Stmt *S,
                  llvm::function_ref<void(const clang::Stmt *)> Visit);

/// Visits `S` and all that is below it.
void forEachDescendant(const clang::Stmt *S,
                       llvm::function_ref<void(const clang::Stmt *)> Visit);

enum class Use : std::uint8_t {
  Read,
  /// MPI is given its address, to read.
  ReadByMpi,
  Write,
  /// Its address is taken, so anything may happen to it.
  Expose,
};

using UseVisitor = llvm::function_ref<void(const clang::VarDecl *, Use)>;

void forEachUse(const clang::Stmt *S, UseVisitor Visit);

} // namespace mpitidy::frontend

#endif
