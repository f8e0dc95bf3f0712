// Reads specification parts.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_READER_DECLARATIONREADER_H
#define MPITIDY_LIB_FRONTEND_FLANG_READER_DECLARATIONREADER_H

#include "lib/frontend/flang/reader/ReaderContext.h"

namespace mpitidy::fortran {

class EntityReader;
class ExpressionReader;

/// The parts of the statements that declare one name.
struct Declaration {
  const parser::DeclarationTypeSpec *TypeSpec = nullptr;
  const parser::ArraySpec *Shape = nullptr;
  const parser::ComponentArraySpec *ComponentShape = nullptr;
  const parser::CharLength *Length = nullptr;
  const parser::Expr *Value = nullptr;
  parser::CharBlock Statement;
  parser::CharBlock TypeText;
  unsigned Names = 0;
};

/// Records the statements that declare each name, and the scopes in which
/// Flang may have guessed a declaration.
class DeclarationReader {
public:
  using Symbol = semantics::Symbol;
  using Scope = semantics::Scope;

  DeclarationReader(ReaderContext &Shared, EntityReader &Entities,
                    ExpressionReader &Expressions)
      : Shared(Shared), Entities(Entities), Expressions(Expressions) {}

  void declare(const parser::SpecificationPart &Part, const Scope &Own);
  /// Records the type that stands before `function`.
  void declareResult(const Symbol &Result,
                     const parser::DeclarationTypeSpec &Spec) {
    BySymbol[&Result].TypeSpec = &Spec;
  }
  /// Gives a `module procedure` the declarations of its interface, whose names
  /// Flang has copied.
  void inheritInterface(const Scope &Own);
  /// The result is empty if no statement declares the name.
  const Declaration &of(const Symbol &Named) { return BySymbol[&Named]; }

  /// Whether a name in the scope may come from an absent module or include
  /// file.
  [[nodiscard]] bool isOpen(const Scope &Own) const;
  void markOpen(const Scope &Own) { OpenScopes.insert(&Own); }

private:
  void declare(const parser::SpecificationConstruct &Next);
  void declare(const parser::OtherSpecificationStmt &Next);
  void declare(const parser::TypeDeclarationStmt &Next, parser::CharBlock All);
  void declare(const parser::DerivedTypeDef &Definition);
  void declare(const parser::InterfaceBlock &Interfaces);
  void declare(const parser::ParameterStmt &Next);
  void declare(const parser::DataStmtSet &Set);
  const Expr *readConstant(const parser::DataStmtConstant &Source);
  void noteUse(const parser::UseStmt &Use, const Scope &Own);
  Declaration &declarationOf(const parser::Name &Name);

  ReaderContext &Shared;
  EntityReader &Entities;
  ExpressionReader &Expressions;
  std::map<const Symbol *, Declaration> BySymbol;
  llvm::DenseSet<const Scope *> OpenScopes;
};

} // namespace mpitidy::fortran

#endif
