// Reads and writes C and C++ source text for the checks.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_SYNTAX_CLANGSYNTAX_H
#define MPITIDY_LIB_FRONTEND_CLANG_SYNTAX_CLANGSYNTAX_H

#include "lib/frontend/clang/ast/Types.h"
#include "lib/ir/Syntax.h"

#include <memory>

namespace mpitidy::frontend {

std::unique_ptr<ir::Syntax> makeSyntax(clang::ASTContext &Context,
                                       clang::Preprocessor &Macros,
                                       TypeOrigins Origins);

} // namespace mpitidy::frontend

#endif
