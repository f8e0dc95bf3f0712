// The lives of local variables and temporaries.

#include "lib/frontend/clang/lowering/Body.h"

using namespace clang;

namespace mpitidy::frontend {

using ir::Node;
using ir::NodeKind;

void Body::declare(const Decl *D, Steps &Out) {
  if (const auto *Alias = dyn_cast<TypedefNameDecl>(D))
    fixLengths(Alias->getUnderlyingType(), Out);
  const auto *Var = dyn_cast<VarDecl>(D);
  if (!Var)
    return;
  const llvm::SaveAndRestore Here(
      Make.Here,
      Var->isImplicit() ? Make.Here : rangeOf(Var->getSourceRange()));
  Scopes.back().Names.push_back(Var);
  fixLengths(Var->getType(), Out);
  if (Var->hasGlobalStorage())
    declareStatic(Var, Out);
  else
    declareLocal(Var, Out);
  if (const auto *Parts = dyn_cast<DecompositionDecl>(Var))
    for (const BindingDecl *Binding : Parts->flat_bindings())
      if (const VarDecl *Holder = Binding->getHoldingVar())
        declare(Holder, Out);
}

// Elsewhere the elided copy cannot be seen, and the variable keeps its name.
bool Body::livesInResult(const VarDecl *Var) const {
  return ResultPlace && Var->isNRVOVariable() && !Var->isTemplated() &&
         runsUserDestructor(Var->getType());
}

void Body::declareLocal(const VarDecl *Var, Steps &Out) {
  const QualType T = Var->getType();
  Saved Place = ResultPlace;
  ir::Variable *Local = nullptr;
  if (!livesInResult(Var)) {
    Local = Make.local(TypeOf.lower(T));
    Whole.describe(*Local, Var);
    Node *Start = spelled(Make.lifetime(NodeKind::Declare, Local));
    if (T->isVariableArrayType())
      Start->Operands.push_back(sizeOf(T));
    Out.push_back(Start);
    Place = Make.fixed(Make.address(Local, T));
  }
  if (T->isReferenceType())
    Make.freeze(Local);
  Storage[Var] = T->isReferenceType()
                     ? Make.fixed(Make.load(Place(), TypeOf.lower(T)))
                     : Place;

  if (const Expr *Init = Var->getInit(); Init && !Var->isExceptionVariable())
    Out.push_back(fullExpression([&] { return initialize(Place, T, Init); }));
  else if (Var->isExceptionVariable() || Var->isCXXForRangeDecl() ||
           Var->isInvalidDecl() || lostInitializer(Var))
    Out.push_back(makeUnknown(Place, T));

  if (!Local || T->isReferenceType() || T->isDependentType())
    return;
  Cleanup End{Place, T};
  if (Whole.Facts.isAddressTaken(Var) && !Var->isImplicit())
    End.Ends = Local;
  if (const auto *Handler = Var->getAttr<CleanupAttr>())
    End.Handler = Handler->getFunctionDecl();
  if (End.Ends || End.Handler || T.isDestructedType())
    Scopes.back().Cleanups.push_back(End);
}

void Body::declareStatic(const VarDecl *Var, Steps &Out) {
  if (!Whole.isInitializedLate(Var))
    return;
  const QualType T = Var->getType();
  const Saved Done =
      Make.fixed(Make.address(Whole.hiddenFlag(Var), Context.BoolTy));
  const ir::Type *Bool = TypeOf.boolean();
  Node *Start = fullExpression([&] {
    return initialize(Make.fixed(Make.address(Whole.global(Var), T)), T,
                      Var->getInit());
  });
  Out.push_back(Make.when(
      Make.make(NodeKind::Not, Bool, {Make.load(Done(), Bool)}),
      Make.block({Start, Make.store(Done(), Make.integer(1, Bool), Bool)})));
}

// The bounds keep the values that they have at the declaration.
void Body::fixLengths(QualType T, Steps &Out) {
  for (; !T.isNull() && T->isVariablyModifiedType(); T = elementOf(T))
    if (const VariableArrayType *Array = Context.getAsVariableArrayType(T);
        Array && Array->getSizeExpr() && !Pinned.contains(Array->getSizeExpr()))
      pin(Array->getSizeExpr(), Out);
}

void Body::closeScope(Steps &Out) {
  const bool IsReachable = Out.empty() || !(Out.back()->is(NodeKind::Return) ||
                                            Out.back()->is(NodeKind::Goto));
  if (IsReachable)
    unwind(Scopes.size() - 1, Out);
  Scopes.pop_back();
}

void Body::unwind(std::size_t Depth, Steps &Out) {
  for (std::size_t I = Scopes.size(); I > Depth; --I)
    cleanUp(Scopes[I - 1].Cleanups, Out);
}

void Body::cleanUp(ArrayRef<Cleanup> Cleanups, Steps &Out) {
  for (const Cleanup &Object : llvm::reverse(Cleanups)) {
    Steps End;
    if (Object.Handler)
      End.push_back(Make.call(Whole.function(Object.Handler), TypeOf.nothing(),
                              {Object.Place()}));
    if (Node *Destruction = destroy(Object.Place, Object.Type))
      End.push_back(Destruction);
    if (Object.Ends)
      End.push_back(Make.lifetime(NodeKind::EndOfLife, Object.Ends));
    if (Object.Made)
      Out.push_back(
          Make.when(Make.load(Make.address(Object.Made, Context.BoolTy),
                              TypeOf.boolean()),
                    Make.block(End)));
    else
      Out.append(End);
  }
}

Node *Body::fullExpression(llvm::function_ref<Node *()> Lower, bool KeepValue) {
  const llvm::SaveAndRestore Outer(Temporaries, FullExpression());
  Node *Result = Lower();
  if (Temporaries.Cleanups.empty())
    return Result;

  Steps All;
  for (const Cleanup &Object : Temporaries.Cleanups) {
    if (!Object.Made)
      continue;
    All.push_back(Make.lifetime(NodeKind::Declare, Object.Made));
    All.push_back(Make.store(Make.address(Object.Made, Context.BoolTy),
                             Make.zero(TypeOf.boolean()), TypeOf.boolean()));
  }
  Saved Value;
  if (KeepValue)
    Value = Make.save(Result, All);
  else
    All.push_back(Result);
  cleanUp(Temporaries.Cleanups, All);
  return KeepValue ? Make.then(All, Value()) : Make.block(All);
}

Node *Body::conditionally(llvm::function_ref<Node *()> Lower) {
  ++Temporaries.Conditions;
  Node *Result = Lower();
  --Temporaries.Conditions;
  return Result;
}

Saved Body::temporary(QualType T, Steps &Before) {
  const ir::Variable *Var = Make.local(TypeOf.lower(T));
  Before.push_back(Make.lifetime(NodeKind::Declare, Var));
  return Make.fixed(Make.address(Var, T));
}

void Body::endWithExpression(Cleanup Temporary, Steps &Out) {
  if (Temporaries.Conditions > 0) {
    const ir::Type *Bool = TypeOf.boolean();
    Temporary.Made = Make.local(Bool);
    Out.push_back(Make.store(Make.address(Temporary.Made, Context.BoolTy),
                             Make.integer(1, Bool), Bool));
  }
  Temporaries.Cleanups.push_back(Temporary);
}

Node *Body::materialize(const Expr *E, bool LastsForScope) {
  const QualType T = E->getType();
  Steps All;
  const Saved Place = temporary(T, All);
  const Cleanup End{Place, T, All.front()->Var};
  All.push_back(initialize(Place, T, E));
  if (T.isDestructedType()) {
    if (!LastsForScope)
      endWithExpression(End, All);
    else if (Temporaries.Conditions == 0)
      Scopes.back().Cleanups.push_back(End);
  }
  return Make.then(All, Place());
}

} // namespace mpitidy::frontend
