// Lowers the calls of constructors and destructors, `new` and `delete`.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_LOWERING_OBJECTS_H
#define MPITIDY_LIB_FRONTEND_CLANG_LOWERING_OBJECTS_H

#include "lib/frontend/clang/lowering/Body.h"

namespace mpitidy::frontend {

class ObjectLowering : BodyPart {
public:
  using BodyPart::BodyPart;

  ir::Node *construct(Saved Place, clang::QualType T,
                      const clang::CXXConstructExpr *E);
  /// Makes a `T` as a container's `emplace` would, choosing the constructor by
  /// `From`.
  ir::Node *emplace(Saved Place, clang::QualType T, Arguments From);
  /// Returns null if destroying a `T` does nothing that matters.
  ir::Node *destroy(Saved Place, clang::QualType T);
  /// Returns null unless the elements have a destructor of the user's.
  ir::Node *destroyElements(Saved First, Saved Count, clang::QualType Element);
  ir::Node *lowerNew(const clang::CXXNewExpr *E);
  ir::Node *lowerDelete(ir::Node *Pointer, clang::QualType T, bool IsArray);

private:
  ir::Node *constructOne(Saved Place, clang::QualType T,
                         const clang::CXXConstructExpr *E);
  ir::Node *constructEach(Saved First, ir::Node *Count, clang::QualType Element,
                          const clang::CXXConstructExpr *E);
  ir::Node *emplaceByConstructor(Saved Place, clang::QualType T,
                                 Arguments From);
};

} // namespace mpitidy::frontend

#endif
