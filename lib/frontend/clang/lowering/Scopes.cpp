#include "lib/frontend/clang/lowering/Scopes.h"

#include "lib/frontend/clang/ast/Uses.h"
#include "lib/frontend/clang/lowering/Initializers.h"
#include "lib/frontend/clang/lowering/Objects.h"
#include "lib/frontend/clang/lowering/Variables.h"

using namespace clang;

namespace mpitidy::frontend {

using ir::Node;
using ir::NodeKind;

void ScopeStack::close(Steps &Out) {
  const bool IsReachable = Out.empty() || !(Out.back()->is(NodeKind::Return) ||
                                            Out.back()->is(NodeKind::Goto));
  if (IsReachable)
    unwind(Scopes.size() - 1, Out);
  Scopes.pop_back();
}

void ScopeStack::unwind(std::size_t Depth, Steps &Out) {
  for (std::size_t I = Scopes.size(); I > Depth; --I)
    cleanUp(Scopes[I - 1].Cleanups, Out);
}

std::size_t ScopeStack::depthOf(const Stmt *S) const {
  const auto Holds = [&](const Scope &Around) {
    bool Found = false;
    if (Around.Extent)
      forEachDescendant(Around.Extent,
                        [&](const Stmt *Each) { Found |= Each == S; });
    return Found;
  };
  std::size_t Depth = Scopes.size();
  while (Depth > 0 && !Holds(Scopes[Depth - 1]))
    --Depth;
  return Depth;
}

llvm::SmallVector<const VarDecl *> ScopeStack::variables() const {
  llvm::SmallVector<const VarDecl *> All;
  for (const Scope &Around : Scopes)
    for (const VarDecl *Var : Around.Names)
      if (Code.Variables.isVisible(Var))
        All.push_back(Var);
  return All;
}

void ScopeStack::cleanUp(ArrayRef<Cleanup> Cleanups, Steps &Out) {
  for (const Cleanup &Object : llvm::reverse(Cleanups)) {
    Steps End;
    if (Object.Handler)
      End.push_back(Make.call(TheUnit.function(Object.Handler),
                              TypeOf.nothing(), {Object.Place()}));
    if (Node *Destruction = Code.Objects.destroy(Object.Place, Object.Type))
      End.push_back(Destruction);
    if (Object.Variable)
      End.push_back(Make.lifetime(NodeKind::EndOfLife, Object.Variable));
    if (Object.Guard)
      Out.push_back(
          Make.when(Make.load(Make.address(Object.Guard, Context.BoolTy),
                              TypeOf.boolean()),
                    Make.block(End)));
    else
      Out.append(End);
  }
}

Node *TemporaryLowering::fullExpression(llvm::function_ref<Node *()> Lower,
                                        bool KeepValue) {
  const llvm::SaveAndRestore Outer(Current, FullExpression());
  Node *Result = Lower();
  if (Current.Cleanups.empty())
    return Result;

  Steps All;
  for (const Cleanup &Object : Current.Cleanups) {
    if (!Object.Guard)
      continue;
    All.push_back(Make.lifetime(NodeKind::Declare, Object.Guard));
    All.push_back(Make.store(Make.address(Object.Guard, Context.BoolTy),
                             Make.zero(TypeOf.boolean()), TypeOf.boolean()));
  }
  Saved Value;
  if (KeepValue)
    Value = Make.save(Result, All);
  else
    All.push_back(Result);
  Code.Scopes.cleanUp(Current.Cleanups, All);
  return KeepValue ? Make.then(All, Value()) : Make.block(All);
}

Node *TemporaryLowering::conditionally(llvm::function_ref<Node *()> Lower) {
  ++Current.Conditions;
  Node *Result = Lower();
  --Current.Conditions;
  return Result;
}

Saved TemporaryLowering::declare(QualType T, Steps &Before) {
  const ir::Variable *Var = Make.local(TypeOf.lower(T));
  Before.push_back(Make.lifetime(NodeKind::Declare, Var));
  return Make.fixed(Make.address(Var, T));
}

void TemporaryLowering::endWithExpression(Cleanup Temporary, Steps &Out) {
  if (Current.Conditions > 0) {
    const ir::Type *Bool = TypeOf.boolean();
    Temporary.Guard = Make.local(Bool);
    Out.push_back(Make.store(Make.address(Temporary.Guard, Context.BoolTy),
                             Make.integer(1, Bool), Bool));
  }
  Current.Cleanups.push_back(Temporary);
}

Node *TemporaryLowering::materialize(const Expr *E, bool LastsForScope) {
  const QualType T = E->getType();
  Steps All;
  const Saved Place = declare(T, All);
  const Cleanup End{Place, T, All.front()->Var};
  All.push_back(Code.Initializers.initialize(Place, T, E));
  if (T.isDestructedType()) {
    if (!LastsForScope)
      endWithExpression(End, All);
    else if (Current.Conditions == 0)
      Code.Scopes.addCleanup(End);
  }
  return Make.then(All, Place());
}

} // namespace mpitidy::frontend
