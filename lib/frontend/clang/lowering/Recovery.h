// Stands in for code that is not understood, depends on a template argument, or
// did not compile.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_LOWERING_RECOVERY_H
#define MPITIDY_LIB_FRONTEND_CLANG_LOWERING_RECOVERY_H

#include "lib/frontend/clang/lowering/Body.h"

namespace mpitidy::frontend {

/// Lowers code that is in Clang's AST to unknown calls.
class OpaqueLowering : BodyPart {
public:
  using BodyPart::BodyPart;

  /// Whether `E` did not compile, rests on what did not, or has a meaning that
  /// depends on a template argument.
  [[nodiscard]] bool isBroken(const clang::Expr *E) const;
  /// Runs the parts of `S`, and may change all that they reach.
  ir::Node *opaque(const clang::Stmt *S, Saved Result = {});
  /// Gives `E` to code out of view, which may fill in `Place`.
  ir::Node *escape(const clang::Expr *E, Saved Place = {});

private:
  /// Lowers an MPI call that failed to compile only because an argument did.
  /// Returns null for anything else.
  ir::Node *salvageMpiCall(const clang::Expr *E);
  void collectReached(const clang::Stmt *S, Steps &Reached);
  void collectOperands(const clang::Expr *E, Steps &Reached);
};

/// Puts unknown calls where the parser dropped code after an error.
class GapFiller : BodyPart {
public:
  using BodyPart::BodyPart;

  /// Stands in for code whose text is not in view, and may name any variable.
  void coverUnseen(Steps &Out);
  /// Stands in for what the parser may have dropped from a macro's statement.
  void coverMacro(const clang::Stmt *S, Steps &Out);
  /// Stands in for the statements that the parser dropped between two tokens.
  /// With no `Before`, the gap is the statement that starts at `After`.
  void coverGap(clang::SourceLocation After, clang::SourceLocation Before,
                Steps &Out);

  /// Adds the variables that have one of these names to `Reached`.
  void collectNamed(const Words &Named, Steps &Reached);
  /// Adds the variables that a misspelled argument of type `Like` may have
  /// meant.
  void collectHandles(const ir::Type &Like, Steps &Reached);
};

} // namespace mpitidy::frontend

#endif
