#include "lib/frontend/clang/lowering/Variables.h"

#include "lib/frontend/clang/ast/Expressions.h"
#include "lib/frontend/clang/ast/Uses.h"
#include "lib/frontend/clang/lowering/Initializers.h"
#include "lib/frontend/clang/lowering/Memory.h"
#include "lib/frontend/clang/lowering/Places.h"
#include "lib/frontend/clang/lowering/Recovery.h"
#include "lib/frontend/clang/lowering/Scopes.h"
#include "lib/frontend/clang/lowering/Values.h"

using namespace clang;

namespace mpitidy::frontend {

using ir::Node;
using ir::NodeKind;

Node *VariableLowering::named(const ValueDecl *D) {
  if (const Saved Place = Storage.lookup(D))
    return Place();
  const QualType T = D->getType();
  if (const auto *Function = dyn_cast<FunctionDecl>(D)) {
    Node *Result = Make.make(NodeKind::FunctionAddress, TypeOf.pointerTo(T));
    Result->Callee = TheUnit.function(Function);
    return Result;
  }
  if (const auto *Binding = dyn_cast<BindingDecl>(D);
      Binding && Binding->getBinding())
    return Code.Places.address(Binding->getBinding());
  // A lambda may use a constant without capturing it.
  const auto *Var = dyn_cast<VarDecl>(D);
  const bool IsConstant = Var && !Var->isInvalidDecl() &&
                          Var->isUsableInConstantExpressions(Context);
  if (!Var || (!Var->hasGlobalStorage() && !IsConstant))
    return Make.unknown(TypeOf.pointerTo(T.getNonReferenceType()));
  Node *Place = Make.address(TheUnit.global(Var), T);
  return T->isReferenceType() ? Make.load(Place, TypeOf.lower(T)) : Place;
}

bool VariableLowering::isVisible(const VarDecl *Var) const {
  return Var->hasGlobalStorage() || Storage.contains(Var);
}

Saved VariableLowering::hiddenParameter(StringRef Name, QualType T) {
  ir::Variable *Var = Make.local(TypeOf.lower(T));
  Var->Name = Name;
  Make.freeze(Var);
  return Make.fixed(Make.load(Make.address(Var, T), Var->Ty));
}

void VariableLowering::declareParameters(const FunctionDecl *Definition,
                                         Steps &Out) {
  const QualType Result = Definition->getReturnType();
  if (!Result->isVoidType() && !isScalar(Result))
    ResultPlace = hiddenParameter("", Context.getPointerType(Result));
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Definition);
      Method && Method->isImplicitObjectMemberFunction())
    This = hiddenParameter("this", Method->getThisType());

  for (const ParmVarDecl *Parameter : Definition->parameters()) {
    const QualType Declared = Parameter->getType();
    const QualType T =
        isScalar(Declared) ? Declared : Context.getPointerType(Declared);
    ir::Variable *Var = Make.local(TypeOf.lower(T));
    TheUnit.describe(*Var, Parameter);
    Node *Place = Make.address(Var, T);
    if (Declared->isReferenceType() || !isScalar(Declared)) {
      Make.freeze(Var);
      Place = Make.load(Place, Var->Ty);
    }
    Storage[Parameter] = Make.fixed(Place);
    Code.Scopes.addName(Parameter);
  }
  Code.Target->ParameterCount = Code.Target->Locals.size();
  for (const ParmVarDecl *Parameter : Definition->parameters())
    pinArrayBounds(Parameter->getType(), Out);
}

void VariableLowering::bindCaptures(const CXXRecordDecl *Closure) {
  const Saved Self = std::exchange(This, Saved());
  for (const auto [Capture, Field] :
       llvm::zip(Closure->captures(), Closure->fields())) {
    if (Capture.capturesVLAType())
      continue;
    Node *Place = Code.Places.field(Self(), Field);
    if (Capture.capturesVariable())
      Place->Name = identifierOf(Capture.getCapturedVar());
    if (Field->getType()->isReferenceType() ||
        Capture.getCaptureKind() == LCK_This)
      Place = Make.load(Place, TypeOf.lower(Field->getType()));
    (Capture.capturesThis() ? This : Storage[Capture.getCapturedVar()]) =
        Make.fixed(Place);
  }
}

void VariableLowering::bindMembers(const FunctionDecl *Definition, Steps &Out) {
  forEachDescendant(Definition->getBody(), [&](const Stmt *S) {
    const FieldDecl *Field = ownFieldIn(S);
    if (!Field || !Field->getParent()->isDependentContext() ||
        Storage.contains(Field))
      return;
    const QualType T = Field->getType().getNonReferenceType();
    Node *Holder = Make.unknown(TypeOf.pointerToHolderOf(Field));
    Storage[Field] = Make.fixed(
        Make.member(Make.save(Holder, Out)(), identifierOf(Field), 0, T));
  });
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition))
    for (const CXXCtorInitializer *Part : Constructor->inits())
      if (Part->isWritten())
        Out.push_back(Code.Temporaries.fullExpression(
            [&] { return Code.Recovery.escape(Part->getInit()); }));
}

void VariableLowering::declare(const Decl *D, Steps &Out) {
  if (const auto *Alias = dyn_cast<TypedefNameDecl>(D))
    pinArrayBounds(Alias->getUnderlyingType(), Out);
  const auto *Var = dyn_cast<VarDecl>(D);
  if (!Var)
    return;
  const llvm::SaveAndRestore Here(
      Make.Here,
      Var->isImplicit() ? Make.Here : rangeOf(Var->getSourceRange()));
  Code.Scopes.addName(Var);
  pinArrayBounds(Var->getType(), Out);
  if (Var->hasGlobalStorage())
    declareStatic(Var, Out);
  else
    declareLocal(Var, Out);
  if (const auto *Parts = dyn_cast<DecompositionDecl>(Var))
    for (const BindingDecl *Binding : Parts->flat_bindings())
      if (const VarDecl *Holder = Binding->getHoldingVar())
        declare(Holder, Out);
}

// Without a destructor of the user's the elided copy cannot be observed, so the
// variable keeps its own storage and name.
bool VariableLowering::livesInResult(const VarDecl *Var) const {
  return ResultPlace && Var->isNRVOVariable() && !Var->isTemplated() &&
         runsUserDestructor(Var->getType());
}

void VariableLowering::declareLocal(const VarDecl *Var, Steps &Out) {
  const QualType T = Var->getType();
  Saved Place = ResultPlace;
  ir::Variable *Local = nullptr;
  if (!livesInResult(Var)) {
    Local = Make.local(TypeOf.lower(T));
    TheUnit.describe(*Local, Var);
    Node *Start = spelled(Make.lifetime(NodeKind::Declare, Local));
    if (T->isVariableArrayType())
      Start->Operands.push_back(Code.Memory.sizeOf(T));
    Out.push_back(Start);
    Place = Make.fixed(Make.address(Local, T));
  }
  if (T->isReferenceType())
    Make.freeze(Local);
  Storage[Var] = T->isReferenceType()
                     ? Make.fixed(Make.load(Place(), TypeOf.lower(T)))
                     : Place;

  if (const Expr *Init = Var->getInit(); Init && !Var->isExceptionVariable())
    Out.push_back(Code.Temporaries.fullExpression(
        [&] { return Code.Initializers.initialize(Place, T, Init); }));
  else if (Var->isExceptionVariable() || Var->isCXXForRangeDecl() ||
           Var->isInvalidDecl() || TheUnit.lostInitializer(Var))
    Out.push_back(Code.Memory.makeUnknown(Place, T));

  if (!Local || T->isReferenceType() || T->isDependentType())
    return;
  Cleanup End{Place, T};
  if (TheUnit.Reach.isAddressTaken(Var) && !Var->isImplicit())
    End.Variable = Local;
  if (const auto *Handler = Var->getAttr<CleanupAttr>())
    End.Handler = Handler->getFunctionDecl();
  if (End.Variable || End.Handler || T.isDestructedType())
    Code.Scopes.addCleanup(End);
}

void VariableLowering::declareStatic(const VarDecl *Var, Steps &Out) {
  if (!TheUnit.isInitializedLate(Var))
    return;
  const QualType T = Var->getType();
  const Saved Done =
      Make.fixed(Make.address(TheUnit.guardOf(Var), Context.BoolTy));
  const ir::Type *Bool = TypeOf.boolean();
  Node *Start = Code.Temporaries.fullExpression([&] {
    return Code.Initializers.initialize(
        Make.fixed(Make.address(TheUnit.global(Var), T)), T, Var->getInit());
  });
  Out.push_back(Make.when(
      Make.make(NodeKind::Not, Bool, {Make.load(Done(), Bool)}),
      Make.block({Start, Make.store(Done(), Make.integer(1, Bool), Bool)})));
}

// The bounds of a variable-length array keep the values that they have at its
// declaration.
void VariableLowering::pinArrayBounds(QualType T, Steps &Out) {
  for (; !T.isNull() && T->isVariablyModifiedType(); T = elementOf(T))
    if (const VariableArrayType *Array = Context.getAsVariableArrayType(T);
        Array && Array->getSizeExpr() &&
        !Code.Values.pinned(Array->getSizeExpr()))
      Code.Values.pin(Array->getSizeExpr(), Out);
}

} // namespace mpitidy::frontend
