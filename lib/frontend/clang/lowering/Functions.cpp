// Parameters, captures, and the implicit work of special members.

#include "lib/frontend/clang/ast/Uses.h"
#include "lib/frontend/clang/lowering/Body.h"

#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace mpitidy::frontend {

using ir::Node;
using ir::NodeKind;

Node *Body::function(const FunctionDecl *Definition) {
  Source = Definition;
  Make.Here = rangeOf(Definition->getLocation());
  Steps Out;
  const Stmt *Code = Definition->getBody();
  if (Code && Whole.Errors.leaveParenthesesUnpaired(Code->getSourceRange()))
    Target->HasGaps = Target->MayLackJumps = Target->IsOpaqueToCallers = true;
  openScope(Code);
  declareParameters(Definition, Out);

  const auto *Method = dyn_cast<CXXMethodDecl>(Definition);
  if (Method && Method->isLambdaStaticInvoker())
    return Make.block({forwardToLambda(Method)});
  const bool IsLambda = This && isLambdaCallOperator(Method);
  if (IsLambda && !Method->getParent()->isDependentContext())
    bindCaptures(Method->getParent());
  if (Definition->isDependentContext() || Definition->isInvalidDecl()) {
    bindMembers(Definition, Out);
  } else if (const auto *Constructor =
                 dyn_cast<CXXConstructorDecl>(Definition)) {
    constructParts(Constructor, Out);
  } else if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(Definition)) {
    setVirtualTable(Destructor->getParent(), Out);
    destroyPartsOnExit(Destructor->getParent());
  }
  if (Definition->isMain())
    keepStatics(Out);

  if (Code) {
    statement(Code, Out);
    Make.Here = rangeOf(Code->getEndLoc());
  }
  closeScope(Out);
  if (Definition->isMain() &&
      (Out.empty() || !Out.back()->is(NodeKind::Return)))
    Out.push_back(Make.action(NodeKind::Return, {Make.zero(TypeOf.integer())}));
  if (Dispatch.Target)
    dispatch(Code, Out);
  Make.Here = rangeOf(Definition->getSourceRange());
  return Make.block(Out);
}

/// Makes and destroys the static objects that reach MPI, around `main`.
void Body::keepStatics(Steps &Out) {
  const auto PlaceOf = [&](const VarDecl *Var) {
    return Make.fixed(Make.address(Whole.global(Var), Var->getType()));
  };
  for (const VarDecl *Var : Whole.Facts.madeAtStart()) {
    const llvm::SaveAndRestore Here(Make.Here, rangeOf(Var->getLocation()));
    Out.push_back(fullExpression([&] {
      return initialize(PlaceOf(Var), Var->getType(), Var->getInit());
    }));
  }
  for (const VarDecl *Var : Whole.Facts.destroyedAtExit())
    Scopes.back().Cleanups.push_back(
        {PlaceOf(Var), Var->getType(), nullptr,
         Whole.isInitializedLate(Var) ? Whole.hiddenFlag(Var) : nullptr});
}

Saved Body::hiddenParameter(StringRef Name, QualType T) {
  ir::Variable *Var = Make.local(TypeOf.lower(T));
  Var->Name = Name;
  Make.freeze(Var);
  return Make.fixed(Make.load(Make.address(Var, T), Var->Ty));
}

void Body::declareParameters(const FunctionDecl *Definition, Steps &Out) {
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
    Whole.describe(*Var, Parameter);
    Node *Place = Make.address(Var, T);
    if (Declared->isReferenceType() || !isScalar(Declared)) {
      Make.freeze(Var);
      Place = Make.load(Place, Var->Ty);
    }
    Storage[Parameter] = Make.fixed(Place);
    Scopes.back().Names.push_back(Parameter);
  }
  Target->ParameterCount = Target->Locals.size();
  for (const ParmVarDecl *Parameter : Definition->parameters())
    fixLengths(Parameter->getType(), Out);
}

void Body::bindCaptures(const CXXRecordDecl *Closure) {
  const Saved Self = std::exchange(This, Saved());
  for (const auto [Capture, Field] :
       llvm::zip(Closure->captures(), Closure->fields())) {
    if (Capture.capturesVLAType())
      continue;
    Node *Place = field(Self(), Field);
    if (Capture.capturesVariable())
      Place->Name = identifierOf(Capture.getCapturedVar());
    if (Field->getType()->isReferenceType() ||
        Capture.getCaptureKind() == LCK_This)
      Place = Make.load(Place, TypeOf.lower(Field->getType()));
    (Capture.capturesThis() ? This : Storage[Capture.getCapturedVar()]) =
        Make.fixed(Place);
  }
}

/// A class template has no layout, so each member lies in a place of its own.
void Body::bindMembers(const FunctionDecl *Definition, Steps &Out) {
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
        Out.push_back(
            fullExpression([&] { return handOver(Part->getInit()); }));
}

void Body::constructParts(const CXXConstructorDecl *Constructor, Steps &Out) {
  const CXXRecordDecl *Class = Constructor->getParent();
  const QualType Self = Context.getCanonicalTagType(Class);
  // Initialisers that did not compile are simply absent, and which constructor
  // makes a virtual base depends on the caller.
  if (Class->getNumVBases() > 0 || Class->isInvalidDecl() ||
      Whole.Errors.liesIn(Constructor->getSourceRange()))
    Out.push_back(forget(This(), Self));
  if (Constructor->isDefaulted() && Constructor->isCopyOrMoveConstructor() &&
      Class->isUnion())
    Out.push_back(copyBytes(This(), named(Constructor->getParamDecl(0)), Self));

  bool HasTable = false;
  for (const CXXCtorInitializer *Part : Constructor->inits()) {
    if (Part->isAnyMemberInitializer() && !std::exchange(HasTable, true))
      setVirtualTable(Class, Out);
    const Expr *Init = Part->getInit();
    const llvm::SaveAndRestore Here(
        Make.Here,
        Part->isWritten() ? rangeOf(Part->getSourceRange()) : Make.Here);
    Out.push_back(fullExpression([&] {
      if (Part->isDelegatingInitializer())
        return initialize(This, Self, Init);
      Node *Place = This();
      if (const IndirectFieldDecl *Path = Part->getIndirectMember())
        for (const NamedDecl *Outer : Path->chain().drop_back())
          Place = field(Place, cast<FieldDecl>(Outer));
      if (const FieldDecl *Field = Part->getAnyMember())
        return initializeField(Make.fixed(Place), Field, Init);
      const QualType T(Part->getBaseClass(), 0);
      for (const CXXBaseSpecifier &Base : Class->bases())
        if (const auto Offset = TypeOf.offsetOf(Base, Self);
            Offset && isSameType(Base.getType(), T))
          return initialize(Make.fixed(Make.member(Place, "", *Offset, T)), T,
                            Init);
      return opaque(Init, This);
    }));
  }
  if (!HasTable)
    setVirtualTable(Class, Out);
}

void Body::destroyPartsOnExit(const CXXRecordDecl *Class) {
  if (Class->isUnion())
    return;
  auto &Cleanups = Scopes.back().Cleanups;
  for (const CXXBaseSpecifier &Base : Class->bases()) {
    const QualType T = Base.getType();
    const auto Offset =
        TypeOf.offsetOf(Base, Context.getCanonicalTagType(Class));
    if (T.isDestructedType())
      Cleanups.push_back(
          {Make.fixed(Offset ? Make.member(This(), "", *Offset, T)
                             : Make.unknown(TypeOf.pointerTo(T), {This()})),
           T});
  }
  for (const FieldDecl *Field : Class->fields())
    if (Field->getType().isDestructedType() &&
        !Field->isAnonymousStructOrUnion())
      Cleanups.push_back({Make.fixed(field(This(), Field)), Field->getType()});
}

Node *Body::forwardToLambda(const CXXMethodDecl *Invoker) {
  const CXXMethodDecl *Lambda = Invoker->getParent()->getLambdaCallOperator();
  Steps Passed;
  if (ResultPlace)
    Passed.push_back(ResultPlace());
  if (Lambda->isImplicitObjectMemberFunction())
    Passed.push_back(Make.unknown(TypeOf.lower(Lambda->getThisType())));
  for (const ParmVarDecl *Parameter : Invoker->parameters()) {
    const QualType T = Parameter->getType();
    Node *Place = named(Parameter);
    Passed.push_back(isScalar(T) && !T->isReferenceType()
                         ? Make.load(Place, TypeOf.lower(T))
                         : Place);
  }
  const QualType Result = Invoker->getReturnType();
  if (!isScalar(Result))
    return Make.call(Whole.function(Lambda), TypeOf.nothing(), Passed);
  return Make.action(
      NodeKind::Return,
      {Make.call(Whole.function(Lambda), TypeOf.lower(Result), Passed)});
}

Node *Body::initializer(const VarDecl *Global) {
  Make.Here = rangeOf(Global->getLocation());
  openScope(nullptr);
  const QualType T = Global->getType();
  return initialize(Make.fixed(Make.address(Whole.global(Global), T)), T,
                    Global->getInit());
}

Node *Body::startup(const VarDecl *Global) {
  Steps Out{fullExpression([&] { return initializer(Global); })};
  return Make.block(Out);
}

Node *Body::foldedInitializer(const VarDecl *Global) {
  const APValue *Value = Global->evaluateValue();
  if (!Value || Global->getType()->isReferenceType())
    return nullptr;
  Make.Here = rangeOf(Global->getLocation());
  const QualType T = Global->getType();
  return storeConstant(Make.fixed(Make.address(Whole.global(Global), T)), T,
                       *Value);
}

} // namespace mpitidy::frontend
