// Lowers expressions that name an object to its address.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_LOWERING_PLACES_H
#define MPITIDY_LIB_FRONTEND_CLANG_LOWERING_PLACES_H

#include "lib/frontend/clang/lowering/Body.h"

namespace mpitidy::frontend {

class PlaceLowering : BodyPart {
public:
  using BodyPart::BodyPart;

  /// The address of what `E` names, or of a temporary that holds its value.
  ir::Node *address(const clang::Expr *E);
  ir::Node *field(ir::Node *Record, const clang::FieldDecl *Field);
  /// The address of the base class that `Cast` converts `Derived` to.
  ir::Node *baseClass(ir::Node *Derived, const clang::CastExpr *Cast);
  ir::Node *stringLiteral(const clang::StringLiteral *Literal);

private:
  ir::Node *locate(const clang::Expr *E);
  ir::Node *member(const clang::MemberExpr *E);
  ir::Node *subscript(const clang::ArraySubscriptExpr *E);
};

} // namespace mpitidy::frontend

#endif
