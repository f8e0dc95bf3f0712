// Lowers virtual calls.
//
// An object of a class with single inheritance points to a table of its
// virtual functions. In any other object the pointer is unknown, and so are the
// calls.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_LOWERING_VIRTUAL_H
#define MPITIDY_LIB_FRONTEND_CLANG_LOWERING_VIRTUAL_H

#include "lib/frontend/clang/lowering/Body.h"

namespace mpitidy::frontend {

/// Whether `Base` is an ancestor with virtual functions that lies at the same
/// address as `Derived`.
bool beginsWith(clang::QualType Derived, clang::QualType Base);

class VirtualCallLowering : BodyPart {
public:
  using BodyPart::BodyPart;

  /// Points the object of a constructor or a destructor to the table of
  /// `Class`.
  void setVirtualTable(const clang::CXXRecordDecl *Class, Steps &Out);
  /// The address of the function that a virtual call runs; null if such calls
  /// are not followed.
  ir::Node *overrider(const clang::CXXMethodDecl *Method, Saved Object);
};

} // namespace mpitidy::frontend

#endif
