// Finds the uses of MPI's C++ bindings.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_AST_CXXBINDINGS_H
#define MPITIDY_LIB_FRONTEND_CLANG_AST_CXXBINDINGS_H

#include "lib/frontend/clang/ast/MpiReach.h"
#include "lib/ir/Module.h"

namespace mpitidy::frontend {

/// Returns the uses in the user's code. Of several on one line, only the
/// outermost counts.
std::vector<ir::CxxBindingUse> findCxxBindingUses(clang::ASTContext &Context,
                                                  const MpiReach &Facts);

} // namespace mpitidy::frontend

#endif
