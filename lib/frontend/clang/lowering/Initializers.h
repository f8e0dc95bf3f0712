// Gives objects their first values. Aggregates are made in place.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_LOWERING_INITIALIZERS_H
#define MPITIDY_LIB_FRONTEND_CLANG_LOWERING_INITIALIZERS_H

#include "lib/frontend/clang/lowering/Body.h"

namespace mpitidy::frontend {

class InitializerLowering : BodyPart {
public:
  using BodyPart::BodyPart;

  /// Makes a `T` at `Place` from `Init`.
  ir::Node *initialize(Saved Place, clang::QualType T, const clang::Expr *Init);
  /// Makes `Count` elements from `First` on. Those beyond the end of `List` get
  /// its filler.
  ir::Node *initializeElements(Saved First, clang::QualType Element,
                               const clang::InitListExpr *List, Saved Count);
  ir::Node *initializeField(Saved Record, const clang::FieldDecl *Field,
                            const clang::Expr *Init);
  /// Stores a value that the compiler has computed.
  ir::Node *storeConstant(Saved Place, clang::QualType T,
                          const clang::APValue &Value);
  /// The index of the element that an implicit copy of an array has reached, if
  /// one is being lowered.
  [[nodiscard]] Saved loopIndex() const { return LoopIndex; }

private:
  ir::Node *build(Saved Place, clang::QualType T, const clang::Expr *Init);
  ir::Node *buildFromList(Saved Place, clang::QualType T,
                          const clang::InitListExpr *List);
  ir::Node *buildRecord(Saved Place, clang::QualType T, Arguments Parts,
                        const clang::FieldDecl *Active);
  ir::Node *buildClosure(Saved Place, const clang::LambdaExpr *Lambda);
  ir::Node *buildByLoop(Saved Place, const clang::ArrayInitLoopExpr *Loop);

  Saved LoopIndex;
};

} // namespace mpitidy::frontend

#endif
