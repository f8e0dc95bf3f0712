// One quick pass over the user's code, to learn what is worth lowering.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_AST_MPIREACH_H
#define MPITIDY_LIB_FRONTEND_CLANG_AST_MPIREACH_H

#include "lib/frontend/clang/ast/Clang.h"
#include "lib/frontend/clang/ast/Conventions.h"
#include "lib/frontend/clang/ast/MpiNames.h"
#include "lib/ir/CallGraph.h"

#include <vector>

namespace mpitidy::frontend {

/// The method that introduces the virtual function, by the first bases.
const clang::CXXMethodDecl *firstDeclared(const clang::CXXMethodDecl *Method);

/// Whether the file is a library's header that may wrap MPI.
bool mayWrapMpi(const clang::SourceManager &Sources, clang::FileID Header);

class MpiReach {
public:
  MpiReach(clang::ASTContext &Context, const MpiNames &Names,
           const Conventions &Wrappers);

  /// The functions that reach MPI or name a retired constant. A template is
  /// among them if its instantiations leave some of its code out.
  [[nodiscard]] std::vector<const clang::FunctionDecl *> roots() const;
  [[nodiscard]] bool isRoot(const clang::FunctionDecl *Definition) const;
  /// The other definitions that a program gets from this unit alone.
  [[nodiscard]] std::vector<const clang::FunctionDecl *> exported() const;
  [[nodiscard]] llvm::ArrayRef<const clang::VarDecl *> exportedGlobals() const {
    return ExportedGlobals.getArrayRef();
  }

  /// Whether it is built in, or declared in a system header or one of MPI's.
  [[nodiscard]] bool isSystem(const clang::Decl *D) const;
  /// Whether it is defined in a system header that wraps MPI, and is called.
  [[nodiscard]] bool
  isSystemWrapper(const clang::FunctionDecl *Definition) const {
    return Functions.contains(Definition) && isSystem(Definition);
  }
  [[nodiscard]] bool reachesMpi(const clang::Decl *D) const;
  /// The virtual function and its overriders that the unit only declares.
  [[nodiscard]] llvm::SmallVector<const clang::CXXMethodDecl *, 2>
  undefinedOverriders(const clang::CXXMethodDecl *First) const {
    return UndefinedOverriders.lookup(First);
  }
  /// Whether making, copying, calling or destroying a `T` may reach MPI.
  [[nodiscard]] bool reachesMpi(clang::QualType T) const;

  [[nodiscard]] bool isAddressTaken(const clang::VarDecl *Var) const;
  [[nodiscard]] bool mayChange(const clang::VarDecl *Var) const;
  /// The static objects whose destructors reach MPI, in the order of their
  /// construction. Static locals are included only if that order is known.
  [[nodiscard]] std::vector<const clang::VarDecl *> destroyedAtExit() const;
  /// The globals whose initialisers run the program's own code, in order.
  [[nodiscard]] llvm::ArrayRef<const clang::VarDecl *>
  initializedByCode() const {
    return InitializedByCode.getArrayRef();
  }
  /// The globals that `main` begins by initialising. They are all those of
  /// `initializedByCode` if one of them reaches MPI, and otherwise none.
  [[nodiscard]] llvm::ArrayRef<const clang::VarDecl *> madeAtStart() const;

private:
  void visitDeclaration(const clang::Decl *D);
  void visitRecord(const clang::CXXRecordDecl *Class);
  void visitFunction(const clang::FunctionDecl *Function);
  void visitDefinition(const clang::FunctionDecl *Function);
  void visitGlobal(const clang::VarDecl *Var);
  void visitCode(const clang::Decl *Owner, const clang::Stmt *Code);
  void visitStatement(const clang::Decl *Owner, const clang::Stmt *S);
  void visitCallee(const clang::Decl *Owner, const clang::FunctionDecl *Callee);
  bool visitSystemWrapper(const clang::FunctionDecl *Callee);
  void link(const clang::Decl *User, const clang::Decl *Used);
  void link(const clang::Decl *User, clang::QualType Used);
  void link(const clang::Decl *User,
            llvm::ArrayRef<clang::TemplateArgument> Arguments);

  clang::ASTContext &Context;
  const MpiNames &Names;
  const Conventions &Wrappers;
  llvm::SetVector<const clang::FunctionDecl *> Functions;
  /// The function definitions in templates, and those that are instantiated.
  llvm::SetVector<const clang::FunctionDecl *> Patterns;
  llvm::DenseSet<const clang::Decl *> Instantiated;
  llvm::DenseSet<const clang::Decl *> Visited;
  /// A function, a global or a class "calls" each of those that it depends on.
  ir::CallGraph<clang::Decl> Dependencies;
  /// The declarations whose own code names an MPI procedure or a wrapper.
  llvm::SetVector<const clang::Decl *> CallingMpi;
  llvm::DenseSet<const clang::Decl *> ReachingMpi;
  /// The functions that may misuse a constant, whether or not they call MPI.
  llvm::DenseSet<const clang::Decl *> MisusingConstants;
  llvm::SetVector<const clang::VarDecl *> ExportedGlobals;
  llvm::DenseMap<const clang::Decl *,
                 llvm::SmallVector<const clang::CXXMethodDecl *, 2>>
      UndefinedOverriders;
  mutable llvm::DenseMap<clang::FileID, bool> WrappingHeaders;
  bool HasSkippedBodies = false;
  llvm::SetVector<const clang::VarDecl *> WithDestructors;
  llvm::DenseSet<const clang::VarDecl *> AddressTaken;
  llvm::DenseSet<const clang::VarDecl *> Changed;
  mutable llvm::DenseMap<clang::FileID, bool> MpiHeaders;
  llvm::SetVector<const clang::VarDecl *> InitializedByCode;
};

} // namespace mpitidy::frontend

#endif
