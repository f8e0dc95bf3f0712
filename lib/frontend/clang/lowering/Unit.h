// Lowers a translation unit: each function and global, when first named.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_LOWERING_UNIT_H
#define MPITIDY_LIB_FRONTEND_CLANG_LOWERING_UNIT_H

#include "lib/frontend/clang/ast/CompileErrors.h"
#include "lib/frontend/clang/ast/MpiNames.h"
#include "lib/frontend/clang/ast/MpiReach.h"
#include "lib/frontend/clang/ast/Symbols.h"
#include "lib/frontend/clang/ast/Types.h"
#include "lib/ir/Module.h"

#include <deque>

namespace mpitidy::frontend {

class Unit {
public:
  Unit(clang::ASTContext &Context, clang::Preprocessor &Macros,
       const DeclaredFunctions &Declared,
       llvm::ArrayRef<clang::SourceLocation> ErrorsAt, ir::Module &Module);

  /// Lowers the functions that reach MPI or that other units can call, and all
  /// that they name.
  void lower();

  /// These declare the function or the global. Its body or initialiser is
  /// lowered later.
  const ir::Function *function(const clang::FunctionDecl *Declared);
  const ir::Variable *global(const clang::VarDecl *Declared);
  /// A global that tells whether the static local has been initialised.
  const ir::Variable *guardOf(const clang::VarDecl *Static);

  // Virtual.cpp has these.
  /// Returns null unless the class has virtual functions that are followed.
  const ir::Variable *virtualTable(const clang::CXXRecordDecl *Class);
  /// The function that stands for all those which a virtual call may run.
  const ir::Function *dispatcherOf(const clang::CXXMethodDecl *Method);
  /// Makes the virtual calls that may reach the class unknown, as they would
  /// have to adjust `this`.
  void hideOverriders(const clang::CXXRecordDecl *Class);

  /// The definition that calls to `Function` follow, or null.
  [[nodiscard]] const clang::FunctionDecl *
  definitionOf(const clang::FunctionDecl *Function) const;
  /// Whether a static local gets its value only when control reaches it.
  [[nodiscard]] bool isInitializedLate(const clang::VarDecl *Var) const;
  /// Whether the source gives `Var` an initialiser that did not compile.
  [[nodiscard]] bool lostInitializer(const clang::VarDecl *Var) const;
  /// Fills in the name and the source ranges.
  void describe(ir::Variable &Var, const clang::VarDecl *Declared);
  /// Whether the unit did not compile, so that statements may be missing from
  /// the AST.
  [[nodiscard]] bool hasErrors() const {
    return Context.getDiagnostics().hasUncompilableErrorOccurred();
  }

  clang::ASTContext &Context;
  ir::Module &Module;
  CompileErrors Errors;
  Taint Tainted;
  Types TypeOf;
  MpiNames Names;
  Conventions Convention;
  MpiReach Reach;

private:
  [[nodiscard]] bool neverChanges(const clang::VarDecl *Var) const;
  const ir::Node *initializerOf(const clang::VarDecl *Var);
  std::vector<std::string> implementedBy(const clang::CXXMethodDecl *Method);
  void describeOverrider(ir::Function &Made,
                         const clang::CXXMethodDecl *Method);
  void lowerStartup();
  void markCallersOfMpi();
  bool sharesDeclaration(const clang::VarDecl *Var);

  SymbolNamer Symbols;
  llvm::DenseMap<const clang::Decl *, ir::Function *> Functions;
  llvm::DenseMap<const clang::Decl *, ir::Variable *> Globals;
  llvm::DenseMap<const clang::VarDecl *, const ir::Variable *> Guards;
  llvm::DenseMap<const clang::Decl *, const ir::Variable *> Tables;
  llvm::DenseMap<const clang::Decl *, const ir::Function *> Dispatchers;
  llvm::DenseSet<const clang::Decl *> WithSeveralBases;

  /// For each scope, how many variables each of its declarations has.
  llvm::DenseMap<const clang::DeclContext *,
                 llvm::DenseMap<clang::SourceLocation, unsigned>>
      Declarators;
  std::deque<const clang::Decl *> Pending;
};

} // namespace mpitidy::frontend

#endif
