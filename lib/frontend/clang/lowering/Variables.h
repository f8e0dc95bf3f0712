// Declares parameters and locals, and knows where each name is stored.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_LOWERING_VARIABLES_H
#define MPITIDY_LIB_FRONTEND_CLANG_LOWERING_VARIABLES_H

#include "lib/frontend/clang/lowering/Body.h"

namespace mpitidy::frontend {

class VariableLowering : BodyPart {
public:
  using BodyPart::BodyPart;

  /// The object of a method. In a lambda it is the captured `this`, and in a
  /// default member initialiser it is the object being made.
  Saved This;
  /// Where the function makes its result, if that is an aggregate.
  Saved ResultPlace;

  void declareParameters(const clang::FunctionDecl *Definition, Steps &Out);
  /// Makes the names that a lambda captures stand for members of its closure.
  void bindCaptures(const clang::CXXRecordDecl *Closure);
  /// A class template has no layout, so each member that `Definition` names
  /// gets a place of its own.
  void bindMembers(const clang::FunctionDecl *Definition, Steps &Out);
  void declare(const clang::Decl *D, Steps &Out);

  /// The address of what `D` declares.
  ir::Node *named(const clang::ValueDecl *D);
  /// The place that `bindMembers` gave to `Field`, if any.
  [[nodiscard]] Saved boundMember(const clang::FieldDecl *Field) const {
    return Storage.lookup(Field);
  }
  /// Whether `Var` is a global, or has been given storage in this body.
  [[nodiscard]] bool isVisible(const clang::VarDecl *Var) const;
  /// Whether `Var` is made in the place of the result, and so is not copied.
  [[nodiscard]] bool livesInResult(const clang::VarDecl *Var) const;

private:
  Saved hiddenParameter(llvm::StringRef Name, clang::QualType T);
  void declareLocal(const clang::VarDecl *Var, Steps &Out);
  void declareStatic(const clang::VarDecl *Var, Steps &Out);
  void pinArrayBounds(clang::QualType T, Steps &Out);

  /// The address of what each local or captured name stands for.
  llvm::DenseMap<const clang::ValueDecl *, Saved> Storage;
};

} // namespace mpitidy::frontend

#endif
