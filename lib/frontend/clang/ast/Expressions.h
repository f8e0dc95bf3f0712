// Takes apart the common shapes of expressions.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_AST_EXPRESSIONS_H
#define MPITIDY_LIB_FRONTEND_CLANG_AST_EXPRESSIONS_H

#include "lib/frontend/clang/ast/Clang.h"
#include "lib/ir/Node.h"

namespace mpitidy::frontend {

/// The operand that `E` only wraps, or null.
const clang::Expr *unwrapped(const clang::Expr *E);

/// What an assignment, increment or decrement changes; null for anything else.
const clang::Expr *modifiedBy(const clang::Expr *E);

/// The IR's operator for a built-in one, if it has one.
std::optional<ir::Operator> operatorOf(clang::BinaryOperatorKind Kind);

/// The value that `E` puts in a temporary, or null if it makes none.
const clang::Expr *temporaryValue(const clang::Expr *E);

/// The member of `*this` that `S` names, or null.
const clang::FieldDecl *ownFieldIn(const clang::Stmt *S);

} // namespace mpitidy::frontend

#endif
