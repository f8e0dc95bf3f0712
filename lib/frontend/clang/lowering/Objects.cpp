// Constructors, destructors, new and delete.

#include "lib/frontend/clang/lowering/Body.h"
#include "lib/frontend/clang/lowering/LibraryModels.h"

using namespace clang;

namespace mpitidy::frontend {

using ir::Builtin;
using ir::Node;
using ir::Operator;

/// How well `Given` suits a parameter of type `Wanted`; 0 if this cannot tell
/// how to pass it.
static unsigned suitability(const Expr *Given, QualType Wanted) {
  const QualType Target = Wanted.getNonReferenceType();
  const QualType T = Given->getType();
  if (isSameType(T, Target)) {
    if (Wanted->isRValueReferenceType())
      return Given->isLValue() ? 0 : 4;
    return 3;
  }
  if (Wanted->isReferenceType() && !Target.isConstQualified())
    return 0;
  if (T->isArithmeticType() && isScalar(T) && Target->isArithmeticType())
    return 1;
  if ((T->isPointerType() || T->isArrayType()) && Target->isPointerType() &&
      isSameType(elementOf(T), elementOf(Target)))
    return 2;
  return 0;
}

/// The one constructor that takes `From` best, or null.
static const CXXConstructorDecl *constructorFor(const CXXRecordDecl *Class,
                                                Arguments From) {
  const CXXConstructorDecl *Best = nullptr;
  unsigned BestScore = 0;
  for (const CXXConstructorDecl *Candidate : Class->ctors()) {
    if (Candidate->isDeleted() || Candidate->getNumParams() != From.size())
      continue;
    unsigned Score = 1;
    for (const auto [Given, Wanted] :
         llvm::zip(From, Candidate->parameters())) {
      const unsigned Fit = suitability(Given, Wanted->getType());
      Score = Score > 0 && Fit > 0 ? Score + Fit : 0;
    }
    if (Score >= BestScore)
      Best = Score > BestScore ? Candidate : nullptr;
    BestScore = std::max(BestScore, Score);
  }
  return Best;
}

Node *Body::construct(Saved Place, QualType T, const CXXConstructExpr *E) {
  const ConstantArrayType *Array = Context.getAsConstantArrayType(T);
  if (E->getConstructor()->isTrivial() && E->getNumArgs() == 0) {
    const CXXRecordDecl *Class = E->getConstructor()->getParent();
    return E->requiresZeroInitialization() && !Class->isEmpty()
               ? clear(Place(), sizeOf(T))
               : Make.block({});
  }
  if (!T->isArrayType())
    return constructOne(Place, T, E);
  if (!Array)
    return opaque(E, Place);
  const QualType Element = Context.getBaseElementType(T);
  const auto Count =
      static_cast<std::int64_t>(Context.getConstantArrayElementCount(Array));
  return initializeEach(
      Make.fixed(Make.convert(Place(), TypeOf.pointerTo(Element))),
      Make.size(Count), Element, E);
}

Node *Body::initializeEach(Saved First, Node *Count, QualType Element,
                           const CXXConstructExpr *E) {
  return Make.repeat(Make.size(0), Count, [&](Saved Index) {
    return fullExpression([&] {
      return construct(Make.fixed(advance(First(), Index(), Element)), Element,
                       E);
    });
  });
}

Node *Body::constructOne(Saved Place, QualType T, const CXXConstructExpr *E) {
  const CXXConstructorDecl *Constructor = E->getConstructor();
  const Arguments Given(E->getArgs(), E->getNumArgs());
  if (const Expr *Elided = E->isElidable() ? temporaryValue(Given[0]) : nullptr)
    return initialize(Place, T, Elided);
  if (Constructor->isTrivial())
    return copyBytes(Place(), address(Given[0]), T);

  const llvm::SaveAndRestore Name(Make.NameHere, rangeOf(E->getLocation()));
  const Invocation Call{E, Constructor, nullptr, Given, Place};
  if (Node *Modelled = library::construct(*this, Place, T, Call.written()))
    return Modelled;
  Steps All;
  if (E->requiresZeroInitialization())
    All.push_back(clear(Place(), sizeOf(T)));
  return Make.then(All, invoke(Call));
}

Node *Body::emplace(Saved Place, QualType T, Arguments From) {
  const ir::Type *Ty = TypeOf.lower(T);
  const Expr *Only = From.size() == 1 ? From.front() : nullptr;
  if (isScalar(T) && From.empty())
    return Make.store(Place(), Make.zero(Ty), Ty);
  if (isScalar(T) && Only && !T->isReferenceType() &&
      (isScalar(Only->getType()) || Only->getType()->isArrayType()))
    return spelled(Make.store(Place(), Make.adapt(value(Only), Ty), Ty));
  if (From.empty() && T.isTrivialType(Context))
    return clear(Place(), sizeOf(T));
  if (Only && isSameType(Only->getType(), T) && isPlainData(T, Context))
    return copyBytes(Place(), address(Only), T);
  if (Node *Modelled = library::construct(*this, Place, T, From))
    return Modelled;
  if (Node *Call = emplaceByConstructor(Place, T, From))
    return Call;

  Steps Reached;
  for (const Expr *E : From)
    Reached.push_back(argument(E));
  const StdClass Class = classify(T);
  if (Class == StdClass::Complex || Class == StdClass::String ||
      (From.empty() && Class != StdClass::None && !Whole.Facts.reachesMpi(T)))
    return Make.then(Reached, makeUnknown(Place, T));
  Reached.push_back(Place());
  return Make.opaque(TypeOf.nothing(), Reached);
}

Node *Body::emplaceByConstructor(Saved Place, QualType T, Arguments From) {
  const auto *Class = dyn_cast_or_null<CXXRecordDecl>(laidOutRecord(T));
  const CXXConstructorDecl *Constructor =
      Class ? constructorFor(Class, From) : nullptr;
  if (!Constructor || !Whole.definitionOf(Constructor))
    return nullptr;
  Steps Before;
  if (From.empty() && !Constructor->isUserProvided())
    Before.push_back(clear(Place(), sizeOf(T)));
  Steps Passed{Place()};
  for (const auto [Given, Parameter] :
       llvm::zip(From, Constructor->parameters())) {
    const QualType Wanted = Parameter->getType();
    const QualType Bare = Wanted.getNonReferenceType();
    if (Wanted->isReferenceType() && isSameType(Given->getType(), Bare)) {
      Passed.push_back(address(Given));
    } else if (!Wanted->isReferenceType() && isScalar(Wanted)) {
      Passed.push_back(Make.adapt(value(Given), TypeOf.lower(Wanted)));
    } else {
      const Saved Copy = temporary(Bare, Before);
      Before.push_back(emplace(Copy, Bare, Given));
      Passed.push_back(Copy());
    }
  }
  return Make.then(Before, spelled(Make.call(Whole.function(Constructor),
                                             TypeOf.nothing(), Passed)));
}

Node *Body::destroy(Saved Place, QualType T) {
  if (!T.isDestructedType() || TypeOf.sizeOf(T) == 0)
    return nullptr;
  const StdClass Class = classify(T);
  if (T->isArrayType() || Class == StdClass::Array)
    return destroyElements(Make.fixed(library::firstOf(*this, Place(), T)),
                           Make.fixed(library::lengthOf(*this, Place(), T)),
                           elementOf(T));
  if (isList(T))
    return library::destroyList(*this, Place, T);
  if (isSmartPointer(T))
    return library::destroySmartPointer(*this, Place, T);
  if (Class != StdClass::None)
    return runsUserDestructor(T) ? Make.opaque(TypeOf.nothing(), {Place()})
                                 : nullptr;
  const CXXRecordDecl *Record = T->getAsCXXRecordDecl();
  if (!Record || !Record->getDestructor())
    return nullptr;
  return Make.call(Whole.function(Record->getDestructor()), TypeOf.nothing(),
                   {Place()});
}

Node *Body::destroyElements(Saved First, Saved Count, QualType Element) {
  if (!runsUserDestructor(Element))
    return nullptr;
  return Make.repeat(Make.size(0), Count(), [&](Saved Index) {
    Node *End =
        destroy(Make.fixed(advance(First(), Index(), Element)), Element);
    return End ? End : Make.block({});
  });
}

Node *Body::release(Node *Pointer, QualType T, bool IsArray) {
  const CXXRecordDecl *Class = T.isNull() ? nullptr : T->getAsCXXRecordDecl();
  if (!Class || !T.isDestructedType() || (IsArray && !runsUserDestructor(T)))
    return spelled(Make.builtin(Builtin::Free, {Pointer}));
  Steps All;
  const Saved Object = Make.save(Pointer, All);
  const CXXDestructorDecl *Destructor = Class->getDestructor();
  const bool IsVirtual =
      Destructor && Destructor->isVirtual() && !Class->isEffectivelyFinal();
  if (Node *Final =
          IsVirtual && !IsArray ? overrider(Destructor, Object) : nullptr)
    All.push_back(Make.when(
        Object(), Make.action(ir::NodeKind::IndirectCall, {Final, Object()})));
  else if (Node *End = IsArray || IsVirtual
                           ? Make.opaque(TypeOf.nothing(), {Object()})
                           : destroy(Object, T))
    All.push_back(Make.when(Object(), End));
  return Make.then(All, spelled(Make.builtin(Builtin::Free, {Object()})));
}

Node *Body::allocate(const CXXNewExpr *E) {
  const QualType Element = E->getAllocatedType();
  const ir::Type *Ty = TypeOf.lower(E->getType());
  const Expr *Init = E->getInitializer();
  if (const auto *Construct = dyn_cast_or_null<CXXConstructExpr>(Init);
      Construct && Construct->getConstructor()->isTrivial() &&
      Construct->getNumArgs() == 0 && !Construct->requiresZeroInitialization())
    Init = nullptr;

  Steps All;
  Saved Count;
  Node *Bytes = sizeOf(Element);
  if (const std::optional<const Expr *> Length = E->getArraySize()) {
    Node *Number = Make.adapt(value(*Length), TypeOf.size());
    if (Init) {
      Count = Make.save(Number, All);
      Number = Count();
    }
    Bytes = Make.binary(Operator::Multiply, Number, Bytes);
  }

  Node *Memory = nullptr;
  const FunctionDecl *New = E->getOperatorNew();
  if (New && New->isReservedGlobalPlacementOperator()) {
    Memory = Make.convert(value(E->getPlacementArg(0)), Ty);
  } else if (New && New->isReplaceableGlobalAllocationFunction()) {
    const bool IsZeroed = isa_and_nonnull<ImplicitValueInitExpr>(Init);
    Memory = spelled(
        Make.builtin(IsZeroed ? Builtin::AllocateZeroed : Builtin::Allocate, Ty,
                     {Bytes}, TypeOf.lower(Element)));
    if (IsZeroed)
      Init = nullptr;
  } else {
    Steps Passed{Bytes};
    for (const Expr *Placement : E->placement_arguments())
      Passed.push_back(argument(Placement));
    Memory = Make.opaque(Ty, Passed);
  }
  if (!Init)
    return Make.then(All, Memory);

  const Saved Place = Make.save(Memory, All);
  const Expr *Bare = Init->IgnoreImplicit();
  if (!Count)
    All.push_back(E->isArray() ? opaque(Init, Place)
                               : initialize(Place, Element, Init));
  else if (const auto *List = dyn_cast<InitListExpr>(Bare);
           List && !List->isStringLiteralInit())
    All.push_back(initializeElements(Place, Element, List, Count));
  else if (const auto *Construct = dyn_cast<CXXConstructExpr>(Bare))
    All.push_back(initializeEach(Place, Count(), Element, Construct));
  else
    All.push_back(opaque(Init, Place));
  return Make.then(All, Place());
}

} // namespace mpitidy::frontend
