// One quick pass over the user's code, to learn what is worth lowering.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_AST_MPIREACH_H
#define MPITIDY_LIB_FRONTEND_CLANG_AST_MPIREACH_H

#include "lib/frontend/clang/ast/Clang.h"
#include "lib/frontend/clang/ast/Conventions.h"
#include "lib/frontend/clang/ast/MpiNames.h"

#include <vector>

namespace mpitidy::frontend {

class MpiReach {
public:
  MpiReach(clang::ASTContext &Context, const MpiNames &Names,
           const Conventions &Customs);

  /// The functions that reach MPI or name a retired constant. A template is
  /// among them if its instantiations leave some of its code out.
  [[nodiscard]] std::vector<const clang::FunctionDecl *> roots() const;
  [[nodiscard]] bool isRoot(const clang::FunctionDecl *Definition) const;

  /// In a system header or one of MPI's own, or built into the compiler.
  [[nodiscard]] bool isSystem(const clang::Decl *D) const;
  [[nodiscard]] bool reachesMpi(const clang::Decl *D) const;
  /// Whether making, copying, calling or destroying a `T` may reach MPI.
  [[nodiscard]] bool reachesMpi(clang::QualType T) const;

  [[nodiscard]] bool isAddressTaken(const clang::VarDecl *Var) const;
  [[nodiscard]] bool mayChange(const clang::VarDecl *Var) const;
  /// The static objects whose destructors reach MPI, in the order of their
  /// making; local ones only if that order is known.
  [[nodiscard]] std::vector<const clang::VarDecl *> destroyedAtExit() const;
  /// The globals whose initialisers run the program's own code, in order.
  [[nodiscard]] llvm::ArrayRef<const clang::VarDecl *>
  initializedByCode() const {
    return Starting.getArrayRef();
  }
  /// Those, if one of them reaches MPI. `main` then begins with them.
  [[nodiscard]] llvm::ArrayRef<const clang::VarDecl *> madeAtStart() const;
  /// Whether any other code of the program's runs before `main`.
  [[nodiscard]] bool hasStartupCode() const {
    return HasStartupFunction || Starting.size() > madeAtStart().size();
  }

private:
  void visitDeclaration(const clang::Decl *D);
  void visitRecord(const clang::CXXRecordDecl *Class);
  void visitFunction(const clang::FunctionDecl *Function);
  void visitDefinition(const clang::FunctionDecl *Function);
  void visitGlobal(const clang::VarDecl *Var);
  void visitCode(const clang::Decl *Owner, const clang::Stmt *Code);
  void visitStatement(const clang::Decl *Owner, const clang::Stmt *S);
  void visitCallee(const clang::Decl *Owner, const clang::FunctionDecl *Callee);
  void link(const clang::Decl *User, const clang::Decl *Used);
  void link(const clang::Decl *User, clang::QualType Used);
  void link(const clang::Decl *User,
            llvm::ArrayRef<clang::TemplateArgument> Arguments);

  clang::ASTContext &Context;
  const MpiNames &Names;
  const Conventions &Customs;
  llvm::SetVector<const clang::FunctionDecl *> Functions;
  /// The definitions in templates, and those of them that have an instance.
  llvm::SetVector<const clang::FunctionDecl *> Patterns;
  llvm::DenseSet<const clang::Decl *> Instantiated;
  llvm::DenseSet<const clang::Decl *> Visited;
  /// For each function, global and class, those that depend on it.
  llvm::DenseMap<const clang::Decl *, llvm::SmallVector<const clang::Decl *, 2>>
      Users;
  llvm::SetVector<const clang::Decl *> Reaching;
  /// Functions that misuse a constant, whether or not they call MPI.
  llvm::DenseSet<const clang::Decl *> Misnaming;
  bool HasSkippedBodies = false;
  llvm::SetVector<const clang::VarDecl *> Statics;
  llvm::DenseSet<const clang::VarDecl *> AddressTaken;
  llvm::DenseSet<const clang::VarDecl *> Changed;
  mutable llvm::DenseMap<clang::FileID, bool> MpiHeaders;
  bool HasStartupFunction = false;
  llvm::SetVector<const clang::VarDecl *> Starting;
};

} // namespace mpitidy::frontend

#endif
