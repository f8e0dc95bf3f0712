// Lowers the code of one function, or the initialiser of one global.
//
// Each kind of construct has a class of its own. The grammar is recursive, so
// these classes call each other, and they find each other through `Body`.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_LOWERING_BODY_H
#define MPITIDY_LIB_FRONTEND_CLANG_LOWERING_BODY_H

#include "lib/frontend/clang/ast/Locations.h"
#include "lib/frontend/clang/ast/Standard.h"
#include "lib/frontend/clang/lowering/Builder.h"
#include "lib/frontend/clang/lowering/Unit.h"

namespace mpitidy::frontend {

class CallLowering;
class GapFiller;
class InitializerLowering;
class JumpLowering;
class MemoryOperations;
class ObjectLowering;
class OpaqueLowering;
class OperatorLowering;
class PlaceLowering;
class ScopeStack;
class StatementLowering;
class TemporaryLowering;
class ValueLowering;
class VariableLowering;
class VirtualCallLowering;

using Arguments = llvm::ArrayRef<const clang::Expr *>;

/// Returns the body of `Target`, and gives it its parameters and locals.
ir::Node *lowerFunction(Unit &TheUnit, ir::Function &Target,
                        const clang::FunctionDecl *Definition);
/// Returns the code that stores the first value of `Global`.
ir::Node *lowerInitializer(Unit &TheUnit, const clang::VarDecl *Global);
/// Like `lowerInitializer`, but from the value that the compiler computes.
/// Returns null if it cannot.
ir::Node *lowerFoldedInitializer(Unit &TheUnit, const clang::VarDecl *Global);
/// Returns a body for `Target` that runs the initialiser of `Global`.
ir::Node *lowerStartupCode(Unit &TheUnit, ir::Function &Target,
                           const clang::VarDecl *Global);

/// The function or initialiser that is being lowered. Each of its expressions
/// must be lowered at most once, unless it is pinned.
class Body {
public:
  Body(Unit &TheUnit, ir::Function *Target,
       const clang::FunctionDecl *Source = nullptr);
  ~Body();

  /// Makes the nodes that follow stand at `S`, until the result goes away.
  [[nodiscard]] llvm::SaveAndRestore<ir::Range> at(const clang::Stmt *S);

  Unit &TheUnit;
  clang::ASTContext &Context;
  Types &TypeOf;
  Builder Make;
  /// Null for the initialiser of a global.
  ir::Function *const Target;
  /// Null unless a function's definition is being lowered.
  const clang::FunctionDecl *const Source;

private:
  struct Parts;
  std::unique_ptr<Parts> Owned;

public:
  VariableLowering &Variables;
  ScopeStack &Scopes;
  TemporaryLowering &Temporaries;
  JumpLowering &Jumps;
  StatementLowering &Statements;
  ValueLowering &Values;
  OperatorLowering &Operators;
  PlaceLowering &Places;
  MemoryOperations &Memory;
  InitializerLowering &Initializers;
  ObjectLowering &Objects;
  CallLowering &Calls;
  VirtualCallLowering &Virtuals;
  OpaqueLowering &Recovery;
  GapFiller &Gaps;
};

/// The base of the classes that each lower one kind of construct.
class BodyPart {
public:
  explicit BodyPart(Body &Code)
      : Code(Code), TheUnit(Code.TheUnit), Context(Code.Context),
        TypeOf(Code.TypeOf), Make(Code.Make) {}

protected:
  Body &Code;
  Unit &TheUnit;
  clang::ASTContext &Context;
  Types &TypeOf;
  Builder &Make;
};

} // namespace mpitidy::frontend

#endif
