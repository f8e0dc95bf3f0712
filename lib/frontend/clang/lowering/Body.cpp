#include "lib/frontend/clang/lowering/Body.h"

#include "lib/frontend/clang/lowering/Calls.h"
#include "lib/frontend/clang/lowering/Initializers.h"
#include "lib/frontend/clang/lowering/Jumps.h"
#include "lib/frontend/clang/lowering/Memory.h"
#include "lib/frontend/clang/lowering/Objects.h"
#include "lib/frontend/clang/lowering/Places.h"
#include "lib/frontend/clang/lowering/Recovery.h"
#include "lib/frontend/clang/lowering/Scopes.h"
#include "lib/frontend/clang/lowering/Statements.h"
#include "lib/frontend/clang/lowering/Values.h"
#include "lib/frontend/clang/lowering/Variables.h"
#include "lib/frontend/clang/lowering/Virtual.h"

#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace mpitidy::frontend {

using ir::Node;
using ir::NodeKind;

namespace {

/// Lowers what a function does around its statements: it receives parameters,
/// and makes and destroys subobjects.
class FunctionLowering : BodyPart {
public:
  using BodyPart::BodyPart;

  Node *lower(const FunctionDecl *Definition);

private:
  void manageStaticObjects(Steps &Out);
  void constructSubobjects(const CXXConstructorDecl *Constructor, Steps &Out);
  void destroySubobjectsOnExit(const CXXRecordDecl *Class);
  Node *forwardToLambda(const CXXMethodDecl *Invoker);
};

} // namespace

Node *FunctionLowering::lower(const FunctionDecl *Definition) {
  Make.Here = rangeOf(Definition->getLocation());
  Steps Out;
  const Stmt *Written = Definition->getBody();
  if (Written &&
      TheUnit.Errors.leaveParenthesesUnpaired(Written->getSourceRange()))
    Code.Target->HasGaps = Code.Target->MayLackJumps =
        Code.Target->IsOpaqueToCallers = true;
  Code.Scopes.open(Written);
  Code.Variables.declareParameters(Definition, Out);

  const auto *Method = dyn_cast<CXXMethodDecl>(Definition);
  if (Method && Method->isLambdaStaticInvoker())
    return Make.block({forwardToLambda(Method)});
  const bool IsLambda = Code.Variables.This && isLambdaCallOperator(Method);
  if (IsLambda && !Method->getParent()->isDependentContext())
    Code.Variables.bindCaptures(Method->getParent());
  if (Definition->isDependentContext() || Definition->isInvalidDecl()) {
    Code.Variables.bindMembers(Definition, Out);
  } else if (const auto *Constructor =
                 dyn_cast<CXXConstructorDecl>(Definition)) {
    constructSubobjects(Constructor, Out);
  } else if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(Definition)) {
    Code.Virtuals.setVirtualTable(Destructor->getParent(), Out);
    destroySubobjectsOnExit(Destructor->getParent());
  }
  if (Definition->isMain())
    manageStaticObjects(Out);

  if (Written) {
    Code.Statements.lower(Written, Out);
    Make.Here = rangeOf(Written->getEndLoc());
  }
  Code.Scopes.close(Out);
  if (Definition->isMain() &&
      (Out.empty() || !Out.back()->is(NodeKind::Return)))
    Out.push_back(Make.action(NodeKind::Return, {Make.zero(TypeOf.integer())}));
  Code.Jumps.finish(Out);
  Make.Here = rangeOf(Definition->getSourceRange());
  return Make.block(Out);
}

/// Makes and destroys the static objects that reach MPI, around `main`.
void FunctionLowering::manageStaticObjects(Steps &Out) {
  const auto PlaceOf = [&](const VarDecl *Var) {
    return Make.fixed(Make.address(TheUnit.global(Var), Var->getType()));
  };
  for (const VarDecl *Var : TheUnit.Reach.madeAtStart()) {
    const llvm::SaveAndRestore Here(Make.Here, rangeOf(Var->getLocation()));
    Out.push_back(Code.Temporaries.fullExpression([&] {
      return Code.Initializers.initialize(PlaceOf(Var), Var->getType(),
                                          Var->getInit());
    }));
  }
  for (const VarDecl *Var : TheUnit.Reach.destroyedAtExit())
    Code.Scopes.addCleanup(
        {PlaceOf(Var), Var->getType(), nullptr,
         TheUnit.isInitializedLate(Var) ? TheUnit.guardOf(Var) : nullptr});
}

void FunctionLowering::constructSubobjects(
    const CXXConstructorDecl *Constructor, Steps &Out) {
  const CXXRecordDecl *Class = Constructor->getParent();
  const QualType Self = Context.getCanonicalTagType(Class);
  // Initialisers that did not compile are simply absent, and which constructor
  // makes a virtual base depends on the caller.
  if (Class->getNumVBases() > 0 || Class->isInvalidDecl() ||
      TheUnit.Errors.liesIn(Constructor->getSourceRange()))
    Out.push_back(Code.Memory.forget(Code.Variables.This(), Self));
  if (Constructor->isDefaulted() && Constructor->isCopyOrMoveConstructor() &&
      Class->isUnion())
    Out.push_back(Code.Memory.copyBytes(
        Code.Variables.This(),
        Code.Variables.named(Constructor->getParamDecl(0)), Self));

  bool HasTable = false;
  for (const CXXCtorInitializer *Part : Constructor->inits()) {
    if (Part->isAnyMemberInitializer() && !std::exchange(HasTable, true))
      Code.Virtuals.setVirtualTable(Class, Out);
    const Expr *Init = Part->getInit();
    const llvm::SaveAndRestore Here(
        Make.Here,
        Part->isWritten() ? rangeOf(Part->getSourceRange()) : Make.Here);
    Out.push_back(Code.Temporaries.fullExpression([&] {
      if (Part->isDelegatingInitializer())
        return Code.Initializers.initialize(Code.Variables.This, Self, Init);
      Node *Place = Code.Variables.This();
      if (const IndirectFieldDecl *Path = Part->getIndirectMember())
        for (const NamedDecl *Outer : Path->chain().drop_back())
          Place = Code.Places.field(Place, cast<FieldDecl>(Outer));
      if (const FieldDecl *Field = Part->getAnyMember())
        return Code.Initializers.initializeField(Make.fixed(Place), Field,
                                                 Init);
      const QualType T(Part->getBaseClass(), 0);
      for (const CXXBaseSpecifier &Base : Class->bases())
        if (const auto Offset = TypeOf.offsetOf(Base, Self);
            Offset && isSameType(Base.getType(), T))
          return Code.Initializers.initialize(
              Make.fixed(Make.member(Place, "", *Offset, T)), T, Init);
      return Code.Recovery.opaque(Init, Code.Variables.This);
    }));
  }
  if (!HasTable)
    Code.Virtuals.setVirtualTable(Class, Out);
}

void FunctionLowering::destroySubobjectsOnExit(const CXXRecordDecl *Class) {
  if (Class->isUnion())
    return;

  for (const CXXBaseSpecifier &Base : Class->bases()) {
    const QualType T = Base.getType();
    const auto Offset =
        TypeOf.offsetOf(Base, Context.getCanonicalTagType(Class));
    if (T.isDestructedType())
      Code.Scopes.addCleanup(
          {Make.fixed(Offset
                          ? Make.member(Code.Variables.This(), "", *Offset, T)
                          : Make.unknown(TypeOf.pointerTo(T),
                                         {Code.Variables.This()})),
           T});
  }
  for (const FieldDecl *Field : Class->fields())
    if (Field->getType().isDestructedType() &&
        !Field->isAnonymousStructOrUnion())
      Code.Scopes.addCleanup(
          {Make.fixed(Code.Places.field(Code.Variables.This(), Field)),
           Field->getType()});
}

Node *FunctionLowering::forwardToLambda(const CXXMethodDecl *Invoker) {
  const CXXMethodDecl *Lambda = Invoker->getParent()->getLambdaCallOperator();
  Steps Passed;
  if (Code.Variables.ResultPlace)
    Passed.push_back(Code.Variables.ResultPlace());
  if (Lambda->isImplicitObjectMemberFunction())
    Passed.push_back(Make.unknown(TypeOf.lower(Lambda->getThisType())));
  for (const ParmVarDecl *Parameter : Invoker->parameters()) {
    const QualType T = Parameter->getType();
    Node *Place = Code.Variables.named(Parameter);
    Passed.push_back(isScalar(T) && !T->isReferenceType()
                         ? Make.load(Place, TypeOf.lower(T))
                         : Place);
  }
  const QualType Result = Invoker->getReturnType();
  if (!isScalar(Result))
    return Make.call(TheUnit.function(Lambda), TypeOf.nothing(), Passed);
  return Make.action(
      NodeKind::Return,
      {Make.call(TheUnit.function(Lambda), TypeOf.lower(Result), Passed)});
}

/// What is inside `E`, if `E` is the parentheses in which a macro's body puts
/// one of its parameters.
static const Expr *macroArgumentIn(const Expr *E,
                                   const SourceManager &Sources) {
  const auto *Parens = dyn_cast<ParenExpr>(E->IgnoreImpCasts());
  if (!Parens || !Parens->getLParen().isMacroID())
    return nullptr;
  // A macro may be used in the argument of another.
  const Expr *Inner = Parens->getSubExpr();
  SourceLocation Open = Parens->getLParen();
  SourceLocation Begin = Inner->getBeginLoc();
  SourceLocation End = Inner->getEndLoc();
  SourceLocation First;
  SourceLocation Last;
  while (Sources.isMacroArgExpansion(Begin, &First) &&
         Sources.isMacroArgExpansion(End, &Last) && First == Last) {
    if (!Sources.isMacroArgExpansion(Open))
      return Inner;
    Open = Sources.getImmediateSpellingLoc(Open);
    Begin = Sources.getImmediateSpellingLoc(Begin);
    End = Sources.getImmediateSpellingLoc(End);
  }
  return nullptr;
}

llvm::SaveAndRestore<ir::Range> Body::at(const Stmt *S) {
  // A macro's argument can be read and edited, whereas its body cannot.
  if (const auto *E = dyn_cast<Expr>(S))
    if (const Expr *Inner = macroArgumentIn(E, Context.getSourceManager()))
      return at(Inner);
  const ir::Range Where = rangeOf(S);
  return {Make.Here, Where ? Where : Make.Here};
}

struct Body::Parts {
  Body &Code;
  VariableLowering Variables{Code};
  ScopeStack Scopes{Code};
  TemporaryLowering Temporaries{Code};
  JumpLowering Jumps{Code};
  StatementLowering Statements{Code};
  ValueLowering Values{Code};
  OperatorLowering Operators{Code};
  PlaceLowering Places{Code};
  MemoryOperations Memory{Code};
  InitializerLowering Initializers{Code};
  ObjectLowering Objects{Code};
  CallLowering Calls{Code};
  VirtualCallLowering Virtuals{Code};
  OpaqueLowering Recovery{Code};
  GapFiller Gaps{Code};
};

Body::Body(Unit &TheUnit, ir::Function *Target, const FunctionDecl *Source)
    : TheUnit(TheUnit), Context(TheUnit.Context), TypeOf(TheUnit.TypeOf),
      Make(TheUnit.Module, TypeOf, Target), Target(Target), Source(Source),
      Owned(new Parts{*this}), Variables(Owned->Variables),
      Scopes(Owned->Scopes), Temporaries(Owned->Temporaries),
      Jumps(Owned->Jumps), Statements(Owned->Statements), Values(Owned->Values),
      Operators(Owned->Operators), Places(Owned->Places), Memory(Owned->Memory),
      Initializers(Owned->Initializers), Objects(Owned->Objects),
      Calls(Owned->Calls), Virtuals(Owned->Virtuals), Recovery(Owned->Recovery),
      Gaps(Owned->Gaps) {}

Body::~Body() = default;

Node *lowerFunction(Unit &TheUnit, ir::Function &Target,
                    const FunctionDecl *Definition) {
  Body Code(TheUnit, &Target, Definition);
  return FunctionLowering(Code).lower(Definition);
}

/// Returns the address of `Global`, where the nodes that follow will stand.
static Saved beginInitializer(Body &Code, const VarDecl *Global) {
  Builder &Make = Code.Make;
  Make.Here = rangeOf(Global->getLocation());
  Code.Scopes.open(nullptr);
  return Make.fixed(
      Make.address(Code.TheUnit.global(Global), Global->getType()));
}

static Node *initializeGlobal(Body &Code, const VarDecl *Global) {
  return Code.Initializers.initialize(beginInitializer(Code, Global),
                                      Global->getType(), Global->getInit());
}

Node *lowerInitializer(Unit &TheUnit, const VarDecl *Global) {
  Body Code(TheUnit, nullptr);
  return initializeGlobal(Code, Global);
}

Node *lowerFoldedInitializer(Unit &TheUnit, const VarDecl *Global) {
  const APValue *Value = Global->evaluateValue();
  if (!Value || Global->getType()->isReferenceType())
    return nullptr;
  Body Code(TheUnit, nullptr);
  return Code.Initializers.storeConstant(beginInitializer(Code, Global),
                                         Global->getType(), *Value);
}

Node *lowerStartupCode(Unit &TheUnit, ir::Function &Target,
                       const VarDecl *Global) {
  Body Code(TheUnit, &Target);
  return Code.Make.block({Code.Temporaries.fullExpression(
      [&] { return initializeGlobal(Code, Global); })});
}

} // namespace mpitidy::frontend
