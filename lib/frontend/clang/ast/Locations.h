// Converts between Clang's source locations and the IR's positions.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_AST_LOCATIONS_H
#define MPITIDY_LIB_FRONTEND_CLANG_AST_LOCATIONS_H

#include "lib/frontend/clang/ast/Clang.h"
#include "lib/ir/Source.h"

namespace mpitidy::frontend {

inline ir::Range rangeOf(clang::SourceRange Tokens) {
  if (Tokens.isInvalid())
    return {};
  return {Tokens.getBegin().getRawEncoding(), Tokens.getEnd().getRawEncoding()};
}

inline ir::Range rangeOf(const clang::Stmt *S) {
  return rangeOf(S->getSourceRange());
}

inline clang::SourceLocation locationOf(ir::Position At) {
  return clang::SourceLocation::getFromRawEncoding(At);
}

} // namespace mpitidy::frontend

#endif
