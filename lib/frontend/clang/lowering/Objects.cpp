#include "lib/frontend/clang/lowering/Objects.h"

#include "lib/frontend/clang/ast/Expressions.h"
#include "lib/frontend/clang/lowering/Calls.h"
#include "lib/frontend/clang/lowering/Initializers.h"
#include "lib/frontend/clang/lowering/LibraryModels.h"
#include "lib/frontend/clang/lowering/Memory.h"
#include "lib/frontend/clang/lowering/Places.h"
#include "lib/frontend/clang/lowering/Recovery.h"
#include "lib/frontend/clang/lowering/Scopes.h"
#include "lib/frontend/clang/lowering/Values.h"
#include "lib/frontend/clang/lowering/Virtual.h"

using namespace clang;

namespace mpitidy::frontend {

using ir::Builtin;
using ir::Node;
using ir::Operator;

Node *ObjectLowering::construct(Saved Place, QualType T,
                                const CXXConstructExpr *E) {
  const ConstantArrayType *Array = Context.getAsConstantArrayType(T);
  if (E->getConstructor()->isTrivial() && E->getNumArgs() == 0) {
    const CXXRecordDecl *Class = E->getConstructor()->getParent();
    return E->requiresZeroInitialization() && !Class->isEmpty()
               ? Code.Memory.clear(Place(), Code.Memory.sizeOf(T))
               : Make.block({});
  }
  if (!T->isArrayType())
    return constructOne(Place, T, E);
  if (!Array)
    return Code.Recovery.opaque(E, Place);
  const QualType Element = Context.getBaseElementType(T);
  const auto Count =
      static_cast<std::int64_t>(Context.getConstantArrayElementCount(Array));
  return constructEach(
      Make.fixed(Make.convert(Place(), TypeOf.pointerTo(Element))),
      Make.size(Count), Element, E);
}

Node *ObjectLowering::constructEach(Saved First, Node *Count, QualType Element,
                                    const CXXConstructExpr *E) {
  return Make.repeat(Make.size(0), Count, [&](Saved Index) {
    return Code.Temporaries.fullExpression([&] {
      return construct(
          Make.fixed(Code.Memory.advance(First(), Index(), Element)), Element,
          E);
    });
  });
}

Node *ObjectLowering::constructOne(Saved Place, QualType T,
                                   const CXXConstructExpr *E) {
  const CXXConstructorDecl *Constructor = E->getConstructor();
  const Arguments Given(E->getArgs(), E->getNumArgs());
  if (const Expr *Elided = E->isElidable() ? temporaryValue(Given[0]) : nullptr)
    return Code.Initializers.initialize(Place, T, Elided);
  if (Constructor->isTrivial())
    return Code.Memory.copyBytes(Place(), Code.Places.address(Given[0]), T);

  const llvm::SaveAndRestore Name(Make.NameHere, rangeOf(E->getLocation()));
  const Invocation Call{E, Constructor, nullptr, Given, Place};
  if (Node *Modelled = library::construct(Code, Place, T, Call.written()))
    return Modelled;
  Steps All;
  if (E->requiresZeroInitialization())
    All.push_back(Code.Memory.clear(Place(), Code.Memory.sizeOf(T)));
  return Make.then(All, Code.Calls.invoke(Call));
}

Node *ObjectLowering::emplace(Saved Place, QualType T, Arguments From) {
  const ir::Type *Ty = TypeOf.lower(T);
  const Expr *Only = From.size() == 1 ? From.front() : nullptr;
  if (isScalar(T) && From.empty())
    return Make.store(Place(), Make.zero(Ty), Ty);
  if (isScalar(T) && Only && !T->isReferenceType() &&
      (isScalar(Only->getType()) || Only->getType()->isArrayType()))
    return spelled(
        Make.store(Place(), Make.adapt(Code.Values.value(Only), Ty), Ty));
  if (From.empty() && T.isTrivialType(Context))
    return Code.Memory.clear(Place(), Code.Memory.sizeOf(T));
  if (Only && isSameType(Only->getType(), T) && isPlainData(T, Context))
    return Code.Memory.copyBytes(Place(), Code.Places.address(Only), T);
  if (Node *Modelled = library::construct(Code, Place, T, From))
    return Modelled;
  if (Node *Call = emplaceByConstructor(Place, T, From))
    return Call;

  Steps Reached;
  for (const Expr *E : From)
    Reached.push_back(Code.Values.argument(E));
  const StdClass Class = classify(T);
  if (Class == StdClass::Complex || Class == StdClass::String ||
      (From.empty() && Class != StdClass::None && !TheUnit.Reach.reachesMpi(T)))
    return Make.then(Reached, Code.Memory.makeUnknown(Place, T));
  Reached.push_back(Place());
  return Make.opaque(TypeOf.nothing(), Reached);
}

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

Node *ObjectLowering::emplaceByConstructor(Saved Place, QualType T,
                                           Arguments From) {
  const auto *Class = dyn_cast_or_null<CXXRecordDecl>(laidOutRecord(T));
  const CXXConstructorDecl *Constructor =
      Class ? constructorFor(Class, From) : nullptr;
  if (!Constructor || !TheUnit.definitionOf(Constructor))
    return nullptr;
  Steps Before;
  if (From.empty() && !Constructor->isUserProvided())
    Before.push_back(Code.Memory.clear(Place(), Code.Memory.sizeOf(T)));
  Steps Passed{Place()};
  for (const auto [Given, Parameter] :
       llvm::zip(From, Constructor->parameters())) {
    const QualType Wanted = Parameter->getType();
    const QualType Bare = Wanted.getNonReferenceType();
    if (Wanted->isReferenceType() && isSameType(Given->getType(), Bare)) {
      Passed.push_back(Code.Places.address(Given));
    } else if (!Wanted->isReferenceType() && isScalar(Wanted)) {
      Passed.push_back(
          Make.adapt(Code.Values.value(Given), TypeOf.lower(Wanted)));
    } else {
      const Saved Copy = Code.Temporaries.declare(Bare, Before);
      Before.push_back(emplace(Copy, Bare, Given));
      Passed.push_back(Copy());
    }
  }
  return Make.then(Before, spelled(Make.call(TheUnit.function(Constructor),
                                             TypeOf.nothing(), Passed)));
}

Node *ObjectLowering::destroy(Saved Place, QualType T) {
  if (!T.isDestructedType() || TypeOf.sizeOf(T) == 0)
    return nullptr;
  const StdClass Class = classify(T);
  if (T->isArrayType() || Class == StdClass::Array)
    return destroyElements(Make.fixed(library::firstOf(Code, Place(), T)),
                           Make.fixed(library::lengthOf(Code, Place(), T)),
                           elementOf(T));
  if (isList(T))
    return library::destroyList(Code, Place, T);
  if (isSmartPointer(T))
    return library::destroySmartPointer(Code, Place, T);
  if (const std::optional<ArrayLayout> Layout = arrayLayoutOf(T))
    return library::destroyArray(Code, Place, *Layout);
  if (Class != StdClass::None)
    return runsUserDestructor(T) ? Make.opaque(TypeOf.nothing(), {Place()})
                                 : nullptr;
  const CXXRecordDecl *Record = T->getAsCXXRecordDecl();
  if (!Record || !Record->getDestructor())
    return nullptr;
  return Make.call(TheUnit.function(Record->getDestructor()), TypeOf.nothing(),
                   {Place()});
}

Node *ObjectLowering::destroyElements(Saved First, Saved Count,
                                      QualType Element) {
  if (!runsUserDestructor(Element))
    return nullptr;
  return Make.repeat(Make.size(0), Count(), [&](Saved Index) {
    Node *End = destroy(
        Make.fixed(Code.Memory.advance(First(), Index(), Element)), Element);
    return End ? End : Make.block({});
  });
}

Node *ObjectLowering::lowerDelete(Node *Pointer, QualType T, bool IsArray) {
  const CXXRecordDecl *Class = T.isNull() ? nullptr : T->getAsCXXRecordDecl();
  if (!Class || !T.isDestructedType() || (IsArray && !runsUserDestructor(T)))
    return spelled(Make.builtin(Builtin::Free, {Pointer}));
  Steps All;
  const Saved Object = Make.save(Pointer, All);
  const CXXDestructorDecl *Destructor = Class->getDestructor();
  const bool IsVirtual =
      Destructor && Destructor->isVirtual() && !Class->isEffectivelyFinal();
  if (Node *Final = IsVirtual && !IsArray
                        ? Code.Virtuals.overrider(Destructor, Object)
                        : nullptr) {
    Node *Dispatch = Make.action(ir::NodeKind::IndirectCall, {Final, Object()});
    Dispatch->Callee = TheUnit.dispatcherOf(Destructor);
    All.push_back(Make.when(Object(), Dispatch));
  } else if (Node *End = IsArray || IsVirtual
                             ? Make.opaque(TypeOf.nothing(), {Object()})
                             : destroy(Object, T)) {
    All.push_back(Make.when(Object(), End));
  }
  return Make.then(All, spelled(Make.builtin(Builtin::Free, {Object()})));
}

Node *ObjectLowering::lowerNew(const CXXNewExpr *E) {
  const QualType Element = E->getAllocatedType();
  const ir::Type *Ty = TypeOf.lower(E->getType());
  const Expr *Init = E->getInitializer();
  if (const auto *Construct = dyn_cast_or_null<CXXConstructExpr>(Init);
      Construct && Construct->getConstructor()->isTrivial() &&
      Construct->getNumArgs() == 0 && !Construct->requiresZeroInitialization())
    Init = nullptr;

  Steps All;
  Saved Count;
  Node *Bytes = Code.Memory.sizeOf(Element);
  if (const std::optional<const Expr *> Length = E->getArraySize()) {
    Node *Number = Make.adapt(Code.Values.value(*Length), TypeOf.size());
    if (Init) {
      Count = Make.save(Number, All);
      Number = Count();
    }
    Bytes = Make.binary(Operator::Multiply, Number, Bytes);
  }

  Node *Memory = nullptr;
  const FunctionDecl *New = E->getOperatorNew();
  if (New && New->isReservedGlobalPlacementOperator()) {
    Memory = Make.convert(Code.Values.value(E->getPlacementArg(0)), Ty);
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
      Passed.push_back(Code.Values.argument(Placement));
    Memory = Make.opaque(Ty, Passed);
  }
  if (!Init)
    return Make.then(All, Memory);

  const Saved Place = Make.save(Memory, All);
  const Expr *Bare = Init->IgnoreImplicit();
  if (!Count)
    All.push_back(E->isArray()
                      ? Code.Recovery.opaque(Init, Place)
                      : Code.Initializers.initialize(Place, Element, Init));
  else if (const auto *List = dyn_cast<InitListExpr>(Bare);
           List && !List->isStringLiteralInit())
    All.push_back(
        Code.Initializers.initializeElements(Place, Element, List, Count));
  else if (const auto *Construct = dyn_cast<CXXConstructExpr>(Bare))
    All.push_back(constructEach(Place, Count(), Element, Construct));
  else
    All.push_back(Code.Recovery.opaque(Init, Place));
  return Make.then(All, Place());
}

} // namespace mpitidy::frontend
