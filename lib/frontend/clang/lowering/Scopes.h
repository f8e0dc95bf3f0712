// Ends the lives of local variables and temporaries.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_LOWERING_SCOPES_H
#define MPITIDY_LIB_FRONTEND_CLANG_LOWERING_SCOPES_H

#include "lib/frontend/clang/lowering/Body.h"

namespace mpitidy::frontend {

/// What happens to an object when its life ends.
struct Cleanup {
  Saved Place;
  clang::QualType Type;
  /// The variable that gets an `EndOfLife`, if one is needed.
  const ir::Variable *Variable = nullptr;
  /// A flag that tells whether the object was made, if it may not have been.
  const ir::Variable *Guard = nullptr;
  /// The function that `__attribute__((cleanup))` names.
  const clang::FunctionDecl *Handler = nullptr;
};

/// The scopes that enclose the code being lowered.
class ScopeStack : BodyPart {
public:
  using BodyPart::BodyPart;

  /// `Extent` is the statement that the scope covers.
  void open(const clang::Stmt *Extent) { Scopes.push_back({Extent}); }
  /// Runs the cleanups of the innermost scope, and closes it.
  void close(Steps &Out);
  /// Runs the cleanups of the scopes beyond the first `Depth`, for a jump out
  /// of them. They stay open.
  void unwind(std::size_t Depth, Steps &Out);
  /// Runs `Cleanups` from the last to the first.
  void cleanUp(llvm::ArrayRef<Cleanup> Cleanups, Steps &Out);

  void addCleanup(const Cleanup &Object) {
    Scopes.back().Cleanups.push_back(Object);
  }
  void addName(const clang::VarDecl *Var) {
    Scopes.back().Names.push_back(Var);
  }

  [[nodiscard]] std::size_t depth() const { return Scopes.size(); }
  /// The depth of the innermost open scope that holds `S`, or 0.
  [[nodiscard]] std::size_t depthOf(const clang::Stmt *S) const;
  /// The variables of all open scopes that have storage, outermost first.
  [[nodiscard]] llvm::SmallVector<const clang::VarDecl *> variables() const;

private:
  struct Scope {
    const clang::Stmt *Extent = nullptr;
    llvm::SmallVector<Cleanup, 2> Cleanups;
    llvm::SmallVector<const clang::VarDecl *> Names;
  };

  llvm::SmallVector<Scope> Scopes;
};

/// The temporaries of the full expression being lowered.
class TemporaryLowering : BodyPart {
public:
  using BodyPart::BodyPart;

  /// Runs `Lower`, then destroys the temporaries that it made.
  ir::Node *fullExpression(llvm::function_ref<ir::Node *()> Lower,
                           bool KeepValue = false);
  /// Runs `Lower` for an operand that may be skipped.
  ir::Node *conditionally(llvm::function_ref<ir::Node *()> Lower);
  /// Puts the value of `E` in a new temporary, and yields its address.
  ir::Node *materialize(const clang::Expr *E, bool LastsForScope);
  /// Declares a `T` that is never destroyed, and returns its address.
  Saved declare(clang::QualType T, Steps &Before);

private:
  struct FullExpression {
    llvm::SmallVector<Cleanup, 2> Cleanups;
    /// The number of enclosing operands that may be skipped.
    unsigned Conditions = 0;
  };

  void endWithExpression(Cleanup Temporary, Steps &Out);

  FullExpression Current;
};

} // namespace mpitidy::frontend

#endif
