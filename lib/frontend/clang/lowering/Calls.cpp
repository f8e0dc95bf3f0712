#include "lib/frontend/clang/lowering/Calls.h"

#include "lib/frontend/clang/lowering/LibraryModels.h"
#include "lib/frontend/clang/lowering/Memory.h"
#include "lib/frontend/clang/lowering/Objects.h"
#include "lib/frontend/clang/lowering/Places.h"
#include "lib/frontend/clang/lowering/Recovery.h"
#include "lib/frontend/clang/lowering/Values.h"
#include "lib/frontend/clang/lowering/Virtual.h"

using namespace clang;

namespace mpitidy::frontend {

using ir::Builtin;
using ir::Node;
using ir::NodeKind;

QualType Invocation::objectType() const {
  if (!Object)
    return {};
  // Before `const` is added, the type is still as the user wrote it.
  const Expr *Bare = Object;
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(Bare);
      Cast && Cast->getCastKind() == CK_NoOp)
    Bare = Cast->getSubExpr();
  const QualType T = Bare->getType();
  return T->isPointerType() ? T->getPointeeType() : T;
}

llvm::SmallVector<const Expr *> Invocation::written() const {
  llvm::SmallVector<const Expr *> All;
  if (Object)
    All.push_back(Object);
  for (const Expr *E : Given)
    if (!isa<CXXDefaultArgExpr>(E))
      All.push_back(E);
  return All;
}

Node *CallLowering::object(const Invocation &Call) {
  return Call.Object->getType()->isPointerType()
             ? Code.Values.value(Call.Object)
             : Code.Places.address(Call.Object);
}

Node *CallLowering::unknownResult(const Invocation &Call, Steps &Before,
                                  Operands Run) {
  Node *Result = spelled(Make.unknown(Code.Values.resultType(Call.Site), Run));
  if (!Call.Result)
    return Make.then(Before, Result);
  if (!Run.empty())
    Before.push_back(Result);
  return Make.then(
      Before, Code.Memory.makeUnknown(Call.Result, Context.getBaseElementType(
                                                       Call.Site->getType())));
}

static SourceLocation nameIn(const CallExpr *Call) {
  const Expr *Callee = Call->getCallee()->IgnoreParenImpCasts();
  if (const auto *Name = dyn_cast<DeclRefExpr>(Callee))
    return Name->getLocation();
  if (const auto *Member = dyn_cast<MemberExpr>(Callee))
    return Member->getMemberLoc();
  return Callee->getExprLoc();
}

/// The outcome of `typeid(A) == typeid(B)`, by which templates pick a datatype.
static std::optional<bool> compareTypes(const CallExpr *E,
                                        ASTContext &Context) {
  const auto *Test = dyn_cast<CXXOperatorCallExpr>(E);
  if (!Test || (Test->getOperator() != OO_EqualEqual &&
                Test->getOperator() != OO_ExclaimEqual))
    return std::nullopt;
  llvm::SmallVector<QualType, 2> Sides;
  for (const Expr *Side : Test->arguments()) {
    const auto *Query = dyn_cast<CXXTypeidExpr>(Side->IgnoreParenImpCasts());
    if (!Query || Query->isValueDependent() || Query->isPotentiallyEvaluated())
      return std::nullopt;
    Sides.push_back(Query->isTypeOperand()
                        ? Query->getTypeOperand(Context)
                        : Query->getExprOperand()->getType());
  }
  return ASTContext::hasSameUnqualifiedType(Sides[0], Sides[1]) ==
         (Test->getOperator() == OO_EqualEqual);
}

Node *CallLowering::call(const CallExpr *E, Saved Result) {
  if (const std::optional<bool> Holds = compareTypes(E, Context))
    return Make.integer(*Holds, Code.Values.resultType(E));
  const llvm::SaveAndRestore Name(Make.NameHere, rangeOf(nameIn(E)));
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(E)) {
    Node *Queued = library::launchKernel(Code, Launch);
    return Queued ? Queued : Code.Recovery.opaque(E);
  }
  const FunctionDecl *Callee = E->getDirectCallee();
  if (!Callee)
    return callIndirectly(E, Result);
  Invocation Call{E, Callee, nullptr, {E->getArgs(), E->getNumArgs()}, Result};
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
      Method && !Method->isExplicitObjectMemberFunction()) {
    if (const auto *Member = dyn_cast<CXXMemberCallExpr>(E))
      Call.Object = Member->getImplicitObjectArgument();
    else if (isa<CXXOperatorCallExpr>(E))
      Call.Object = Call.Given.consume_front();
    if (Method->isStatic())
      Call.Object = nullptr;
  }
  return invoke(Call);
}

/// Whether `Call` runs its callee itself, and not a function that overrides it.
static bool isDirect(const Invocation &Call) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Call.Callee);
  if (!Method || !Method->isVirtual() || !Call.Object)
    return true;
  if (const auto *Site = dyn_cast<CXXMemberCallExpr>(Call.Site))
    if (const auto *Member =
            dyn_cast<MemberExpr>(Site->getCallee()->IgnoreParens());
        Member && Member->hasQualifier())
      return true;
  const CXXMethodDecl *Final =
      Method->getDevirtualizedMethod(Call.Object, /*IsAppleKext=*/false);
  return Final && Final->getCanonicalDecl() == Method->getCanonicalDecl();
}

Node *CallLowering::invoke(const Invocation &Call) {
  const FunctionDecl *Callee = Call.Callee;
  if (Node *Mpi = callMpi(Call))
    return Mpi;
  if (Callee->isTrivial() && Call.Object && Call.op() == OO_Equal &&
      !isScalar(Call.objectType())) {
    Node *To = object(Call);
    return spelled(Code.Memory.copyBytes(To, Code.Places.address(Call.Given[0]),
                                         Call.objectType()));
  }
  if (isa<CXXDestructorDecl>(Callee) && Call.Object && isDirect(Call)) {
    Steps All;
    if (Node *End = Code.Objects.destroy(Make.save(object(Call), All),
                                         Call.objectType()))
      All.push_back(End);
    return Make.block(All);
  }

  // An object's method is taken to be the one that an option names.
  const bool IsDirect = isDirect(Call) || TheUnit.Convention.modelOf(Callee);
  Node *Result = nullptr;
  if (!TheUnit.definitionOf(Callee)) {
    for (const auto Model :
         {library::callGpuRuntime, library::callDeviceLibrary, library::call})
      if (!Result)
        Result = Model(Code, Call);
    if (!Result && (Callee->isConstexpr() || Callee->getBuiltinID() != 0))
      Result = Code.Values.folded(Call.Site);
    if (!Result && !TheUnit.Convention.modelOf(Callee))
      Result = library::callHarmless(Code, Call);
  }
  if (!Result)
    Result = callFunction(Call, IsDirect);
  if (!TheUnit.Convention.neverReturns(Callee) || Result->is(Builtin::Abort) ||
      Result->is(Builtin::Exit))
    return Result;
  return Make.block({Result, Make.builtin(Builtin::Abort, {})});
}

Node *CallLowering::callMpi(const Invocation &Call) {
  const mpi::Procedure *Procedure = procedureOf(Call.Callee);
  if (!Procedure || Call.Result)
    return nullptr;
  const std::size_t Wanted = Procedure->Parameters.size();
  if (Call.Given.size() < Wanted ||
      (Call.Given.size() > Wanted && !Procedure->IsVariadic))
    return nullptr;
  Steps Passed;
  for (const Expr *E : Call.Given)
    Passed.push_back(Code.Values.argument(E));
  Node *Result =
      Make.make(NodeKind::MpiCall, Code.Values.resultType(Call.Site), Passed);
  Result->Name = Call.name();
  Result->NameWhere = Make.NameHere;
  return spelled(Result);
}

// Converts a pointer to the constness of its parameter, which tells the engine
// what a function without a body may change.
Node *CallLowering::pass(Node *Value, QualType Parameter) {
  if (!Parameter->isReferenceType() && !Parameter->isPointerType())
    return Value;
  QualType Target = Parameter->getPointeeType();
  if (const CXXRecordDecl *Class = Target->getAsCXXRecordDecl();
      Class && Class->hasDefinition() &&
      (Class->hasMutableFields() || Class->isLambda()))
    Target = Target.getUnqualifiedType();
  if (!Value->Ty->is(ir::TypeKind::Pointer) ||
      Value->Ty->PointsToConstant == Target.isConstQualified())
    return Value;
  return Make.convert(Value, TypeOf.pointerTo(Target));
}

Node *CallLowering::callFunction(const Invocation &Call, bool KnowsCallee) {
  const FunctionDecl *Definition = TheUnit.definitionOf(Call.Callee);
  const FunctionDecl *Callee = Definition ? Definition : Call.Callee;
  if (Definition && Call.Given.size() < Callee->getNumParams())
    KnowsCallee = false;
  const bool IsFollowed = Definition && KnowsCallee;

  Steps Before;
  Steps Passed;
  Node *Overrider = nullptr;
  if (Call.Result)
    Passed.push_back(Call.Result());
  if (Call.Object) {
    Node *Self = object(Call);
    if (!isDirect(Call) && !KnowsCallee && !Callee->isVariadic()) {
      const Saved Object = Make.save(Self, Before);
      Overrider = Code.Virtuals.overrider(cast<CXXMethodDecl>(Callee), Object);
      Self = Object();
    }
    Passed.push_back(
        IsFollowed ? Self
                   : pass(Self, cast<CXXMethodDecl>(Callee)->getThisType()));
  }
  for (const auto [Index, E] : llvm::enumerate(Call.Given)) {
    Node *Value = Code.Values.argument(E);
    if (Index < Callee->getNumParams()) {
      const QualType Wanted = Callee->getParamDecl(Index)->getType();
      if (!IsFollowed)
        Value = pass(Value, Wanted);
      else if (!Call.Callee->hasWrittenPrototype() && Wanted->isScalarType())
        Value = Make.adapt(Value, TypeOf.lower(Wanted));
    } else if (Callee->hasAttr<FormatAttr>() &&
               Callee->getAttr<FormatAttr>()->getType()->getName().contains(
                   "printf") &&
               E->getType()->isPointerType()) {
      Value = pass(Value, Context.getPointerType(
                              E->getType()->getPointeeType().withConst()));
    }
    Passed.push_back(Value);
  }
  if (Overrider) {
    Passed.insert(Passed.begin(), Overrider);
    Node *Dispatch = Make.make(NodeKind::IndirectCall,
                               Code.Values.resultType(Call.Site), Passed);
    Dispatch->Callee = TheUnit.dispatcherOf(cast<CXXMethodDecl>(Callee));
    return Make.then(Before, spelled(Dispatch));
  }
  return Make.then(Before, spelled(Make.call(
                               KnowsCallee ? TheUnit.function(Callee) : nullptr,
                               Code.Values.resultType(Call.Site), Passed)));
}

Node *CallLowering::callIndirectly(const CallExpr *E, Saved Result) {
  const Expr *Callee = E->getCallee();
  if (isa<CXXPseudoDestructorExpr>(Callee->IgnoreParens()))
    return Make.block({});
  if (!Callee->getType()->isFunctionPointerType())
    return Code.Recovery.opaque(E, Result);
  const auto *Prototype =
      Callee->getType()->getPointeeType()->getAs<FunctionProtoType>();
  Steps Passed{Code.Values.value(Callee)};
  if (Result)
    Passed.push_back(Result());
  for (const Expr *Given : E->arguments())
    Passed.push_back(Code.Values.argument(Given));
  // Without a full prototype the arguments may not suit the function.
  if (!Prototype || Prototype->isVariadic())
    return spelled(Make.opaque(Code.Values.resultType(E), Passed));
  Node *Call =
      Make.make(NodeKind::IndirectCall, Code.Values.resultType(E), Passed);
  Call->NameWhere = Make.NameHere;
  return spelled(Call);
}

} // namespace mpitidy::frontend
