// Lowers statements.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_LOWERING_STATEMENTS_H
#define MPITIDY_LIB_FRONTEND_CLANG_LOWERING_STATEMENTS_H

#include "lib/frontend/clang/lowering/Body.h"

namespace mpitidy::frontend {

class StatementLowering : BodyPart {
public:
  using BodyPart::BodyPart;

  /// Appends the nodes of `S`, which may be null, to `Out`.
  void lower(const clang::Stmt *S, Steps &Out);
  /// Lowers GNU's `({ … })`. An aggregate result is made at `Place`.
  ir::Node *statementExpression(const clang::StmtExpr *E, Saved Place);

private:
  void lowerEach(const clang::CompoundStmt *Block, Steps &Out,
                 const clang::Stmt *Except = nullptr);
  /// Lowers `S` in a scope of its own.
  ir::Node *scoped(const clang::Stmt *S);
  ir::Node *condition(const clang::Expr *E, const clang::DeclStmt *Variable);
  void lowerIf(const clang::IfStmt *If, Steps &Out);
  void lowerLoop(const clang::Stmt *S, Steps &Out);
  void iterateUnknown(const clang::CXXForRangeStmt *Each, Steps &Out);
  void iterate(ir::Node *Condition, const clang::Stmt *Element,
               const clang::Stmt *Repeated, const clang::Expr *Step,
               Steps &Out);
  void lowerSwitch(const clang::SwitchStmt *Switch, Steps &Out);
  void lowerReturn(const clang::ReturnStmt *Return, Steps &Out);
  void lowerTry(const clang::CXXTryStmt *Try, Steps &Out);
  void lowerAssembly(const clang::AsmStmt *Asm, Steps &Out);
  /// Makes the variables that `S` may write unknown.
  void forgetChanged(const clang::Stmt *S, Steps &Out);
};

} // namespace mpitidy::frontend

#endif
