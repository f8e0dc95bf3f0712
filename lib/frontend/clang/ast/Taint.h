// Tells what rests on the guesses with which Clang recovers from an error: an
// unknown type is `int`, and an enumerator without its value counts on.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_AST_TAINT_H
#define MPITIDY_LIB_FRONTEND_CLANG_AST_TAINT_H

#include "lib/frontend/clang/ast/CompileErrors.h"

namespace mpitidy::frontend {

class Taint {
public:
  Taint(clang::ASTContext &Context, const CompileErrors &Errors);

  /// Whether the type of `E`, its value or what it names may be a guess.
  bool affects(const clang::Expr *E);
  /// Whether `T` is a record, or an array of records, whose layout may be a
  /// guess.
  bool affectsLayout(clang::QualType T);

private:
  class Search;

  bool affects(const clang::Decl *D);
  bool affects(const clang::TypeSourceInfo *Written);
  bool examine(const clang::Decl *D);
  bool examineDeclarator(const clang::DeclaratorDecl *D);
  bool examineVariable(const clang::VarDecl *Var);
  bool examineRecord(const clang::RecordDecl *Record);
  [[nodiscard]] bool isBroken(const clang::TypedefNameDecl *Alias) const;
  [[nodiscard]] bool mayBeGuess(clang::QualType Argument) const;

  const CompileErrors &Errors;
  llvm::DenseMap<const clang::Decl *, bool> Known;
  /// The types that broken aliases and enumerations stand for. A template's
  /// instance does not record which name its argument was given by.
  llvm::DenseSet<const clang::Type *> Guessed;
};

} // namespace mpitidy::frontend

#endif
