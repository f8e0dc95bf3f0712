// Classes that stand for a pointer: iterators and smart pointers.

#include "lib/frontend/clang/ast/Expressions.h"
#include "lib/frontend/clang/lowering/LibraryModels.h"
#include "lib/frontend/clang/lowering/Memory.h"
#include "lib/frontend/clang/lowering/Objects.h"
#include "lib/frontend/clang/lowering/Places.h"
#include "lib/frontend/clang/lowering/Values.h"
#include "lib/frontend/clang/lowering/Virtual.h"

using namespace clang;

namespace mpitidy::frontend::library {

using ir::Builtin;
using ir::Node;
using ir::Operator;

static std::optional<Operator> comparisonOf(OverloadedOperatorKind Op) {
  if (!llvm::is_contained({OO_EqualEqual, OO_ExclaimEqual, OO_Less,
                           OO_LessEqual, OO_Greater, OO_GreaterEqual},
                          Op))
    return std::nullopt;
  return operatorOf(BinaryOperator::getOverloadedOpcode(Op));
}

/// `++`, `+=`, `=` and the like.
static Node *changeIterator(Body &Code, const Invocation &Call) {
  Builder &Make = Code.Make;
  const QualType T = Call.objectType();
  const OverloadedOperatorKind Op = Call.op();
  const bool ByOne = Op == OO_PlusPlus || Op == OO_MinusMinus;
  Steps All;
  const Saved Place = Make.save(Code.Calls.object(Call), All);
  Node *Value = ByOne ? Make.integer(1, Code.TypeOf.difference())
                      : Code.Values.value(Call.Given[0]);
  const bool Adds = Op == OO_PlusPlus || Op == OO_PlusEqual;
  Node *Change = spelled(
      Op == OO_Equal
          ? Make.store(Place(), Value, Code.TypeOf.lower(T))
          : Code.Memory.movePointer(
                Place(), Adds ? Operator::Add : Operator::Subtract, Value, T));
  Change->YieldsOld = Call.Site->isPRValue();
  All.push_back(Change);
  return Change->YieldsOld ? Make.sequence(All) : Make.then(All, Place());
}

/// `next`, `prev`, `advance` and `distance`.
static Node *callOnIterator(Body &Code, const Invocation &Call) {
  const StringRef Name = Call.name();
  if (Call.Object || Call.Given.size() != 2 ||
      !isPointerLike(Call.Given[0]->getType()))
    return nullptr;
  const QualType T = Call.Given[0]->getType();
  if (Name == "advance") {
    Node *Place = Code.Places.address(Call.Given[0]);
    return Code.Memory.movePointer(Place, Operator::Add,
                                   Code.Values.value(Call.Given[1]), T);
  }
  if (Name != "next" && Name != "prev" && Name != "distance")
    return nullptr;
  Node *First = Code.Values.value(Call.Given[0]);
  Node *Second = Code.Values.value(Call.Given[1]);
  if (Name == "distance")
    return Code.Memory.distance(First, Second, elementOf(T));
  return Name == "next" ? Code.Memory.advance(First, Second, elementOf(T))
                        : Code.Memory.retreat(First, Second, elementOf(T));
}

static const ir::Type *heldType(Body &Code, QualType T) {
  return Code.TypeOf.pointerTo(elementOf(T));
}

static Node *held(Body &Code, Node *Owner, QualType T) {
  return Code.Make.load(Owner, heldType(Code, T));
}

static Node *hold(Body &Code, Node *Owner, QualType T, Node *Pointer) {
  return Code.Make.store(Owner, Pointer, heldType(Code, T));
}

static bool isPointerSource(const Expr *E) {
  const QualType T = E->getType();
  return T->isPointerType() || T->isNullPtrType() || isSmartPointer(T);
}

/// The pointer that a `T` gets from `From`, which gives it up if it is moved.
static Saved take(Body &Code, QualType T, Arguments From, Steps &All) {
  Builder &Make = Code.Make;
  const ir::Type *Ty = heldType(Code, T);
  if (From.empty() || From[0]->getType()->isNullPtrType())
    return Make.fixed(Make.zero(Ty));
  const QualType Given = From[0]->getType();
  Saved Other;
  if (isSmartPointer(Given))
    Other = Make.save(Code.Places.address(From[0]), All);
  Node *Pointer =
      Other ? held(Code, Other(), Given) : Code.Values.value(From[0]);
  // Another base class may lie anywhere in the object.
  if (!isSameType(elementOf(Given), elementOf(T)))
    Pointer = beginsWith(elementOf(Given), elementOf(T))
                  ? Make.convert(Pointer, Ty)
                  : Make.unknown(Ty, {Pointer});
  const Saved Result = Make.save(Pointer, All);
  if (Other && From[0]->isXValue())
    All.push_back(hold(Code, Other(), Given, Make.zero(Ty)));
  return Result;
}

static Node *makeOwned(Body &Code, const Invocation &Call) {
  Builder &Make = Code.Make;
  const QualType T = Call.Site->getType();
  const QualType Element = elementOf(T);
  const bool IsArray = typeArgument(T, 0)->isArrayType();
  const bool Initializes = !Call.name().ends_with("_for_overwrite") ||
                           !Element.isTrivialType(Code.Context);
  if (IsArray &&
      (Call.Given.size() != 1 || !typeArgument(T, 0)->isIncompleteArrayType()))
    return nullptr;

  Steps All;
  Node *Bytes = Code.Memory.sizeOf(Element);
  Saved Count;
  if (IsArray) {
    Count = Make.save(Code.Values.value(Call.Given[0]), All);
    Bytes = Make.binary(Operator::Multiply, Count(), Bytes);
  }
  const bool IsZeroed =
      Initializes && IsArray && Element.isTrivialType(Code.Context);
  const Saved Memory =
      Make.save(spelled(Make.builtin(
                    IsZeroed ? Builtin::AllocateZeroed : Builtin::Allocate,
                    heldType(Code, T), {Bytes}, Code.TypeOf.lower(Element))),
                All);
  if (Initializes && !IsArray)
    All.push_back(Code.Objects.emplace(Memory, Element, Call.Given));
  else if (Initializes && !IsZeroed)
    All.push_back(Make.repeat(Make.size(0), Count(), [&](Saved Index) {
      return Code.Objects.emplace(
          Make.fixed(Code.Memory.advance(Memory(), Index(), Element)), Element,
          {});
    }));
  return Make.then(All, hold(Code, Call.Result(), T, Memory()));
}

static Node *compareSmartPointers(Body &Code, const Invocation &Call) {
  const std::optional<Operator> Op = comparisonOf(Call.op());
  if (!Op || Call.Given.size() != 2 ||
      !llvm::all_of(Call.Given, isPointerSource))
    return nullptr;
  Steps Sides;
  for (const Expr *E : Call.Given)
    Sides.push_back(isSmartPointer(E->getType())
                        ? held(Code, Code.Places.address(E), E->getType())
                        : Code.Values.value(E));
  return Code.Make.binary(*Op, Sides[0], Sides[1]);
}

Node *callIterator(Body &Code, const Invocation &Call) {
  const auto All = Call.written();
  const auto IsIterator = [](const Expr *E) {
    return classify(E->getType()) == StdClass::Iterator;
  };
  const OverloadedOperatorKind Op = Call.op();
  if (Op == OO_None)
    return callOnIterator(Code, Call);
  if (Call.Result || llvm::none_of(All, IsIterator) ||
      (Call.Object && !IsIterator(Call.Object)))
    return nullptr;
  if (Call.Object && !cast<CXXMethodDecl>(Call.Callee)->isConst())
    return changeIterator(Code, Call);
  if (All.size() == 1)
    return Op == OO_Star || Op == OO_Arrow ? Code.Values.value(All[0])
                                           : nullptr;

  const std::optional<Operator> Comparison = comparisonOf(Op);
  if (!Comparison && Op != OO_Plus && Op != OO_Minus && Op != OO_Subscript)
    return nullptr;
  Node *Left = Code.Values.value(All[0]);
  Node *Right = Code.Values.value(All[1]);
  if (Comparison)
    return Code.Make.binary(*Comparison, Left, Right);
  if (!IsIterator(All[0]))
    return Code.Memory.advance(Right, Left, elementOf(All[1]->getType()));
  const QualType Element = elementOf(All[0]->getType());
  if (IsIterator(All[1]))
    return Code.Memory.distance(Right, Left, Element);
  return Op == OO_Minus ? Code.Memory.retreat(Left, Right, Element)
                        : Code.Memory.advance(Left, Right, Element);
}

Node *constructSmartPointer(Body &Code, Saved Place, QualType T,
                            Arguments From) {
  // A shared pointer's type does not show that it has a deleter.
  const std::size_t Most = classify(T) == StdClass::UniquePointer ? 2 : 1;
  if (From.size() > Most || (!From.empty() && !isPointerSource(From[0])))
    return nullptr;
  Steps All;
  const Saved Pointer = take(Code, T, From, All);
  if (From.size() == 2)
    All.push_back(Code.Make.unknown(Code.TypeOf.nothing(),
                                    {Code.Values.argument(From[1])}));
  return Code.Make.then(All, hold(Code, Place(), T, Pointer()));
}

Node *destroySmartPointer(Body &Code, Saved Place, QualType T) {
  if (classify(T) == StdClass::SharedPointer &&
      !runsUserDestructor(elementOf(T)))
    return nullptr;
  Node *Pointer = held(Code, Place(), T);
  if (classify(T) == StdClass::UniquePointer &&
      classify(typeArgument(T, 1)) == StdClass::Other)
    return Code.Objects.lowerDelete(Pointer, elementOf(T),
                                    typeArgument(T, 0)->isArrayType());
  return Code.Make.when(held(Code, Place(), T),
                        Code.Make.opaque(Code.TypeOf.nothing(), {Pointer}));
}

Node *callSmartPointer(Body &Code, const Invocation &Call) {
  const StringRef Name = Call.name();
  if (Call.Result && isSmartPointer(Call.Site->getType()) &&
      (Name.starts_with("make_unique") || Name.starts_with("make_shared")))
    return makeOwned(Code, Call);
  const QualType T = Call.objectType();
  if (!Call.Object)
    return compareSmartPointers(Code, Call);
  if (!isSmartPointer(T))
    return nullptr;

  Builder &Make = Code.Make;
  const OverloadedOperatorKind Op = Call.op();
  if (Name == "get" || Op == OO_Star || Op == OO_Arrow)
    return held(Code, Code.Calls.object(Call), T);
  if (isa<CXXConversionDecl>(Call.Callee))
    return Make.adapt(held(Code, Code.Calls.object(Call), T),
                      Code.TypeOf.boolean());
  if (Op == OO_Subscript) {
    Node *First = held(Code, Code.Calls.object(Call), T);
    return Code.Memory.advance(First, Code.Values.value(Call.Given[0]),
                               elementOf(T));
  }
  const auto Written = Call.written();
  const Arguments Given = Arguments(Written).drop_front();
  if ((Name != "release" && Name != "reset" && Op != OO_Equal) ||
      Given.size() > 1 || !llvm::all_of(Given, isPointerSource))
    return nullptr;

  Steps All;
  const Saved Place = Make.save(Code.Calls.object(Call), All);
  const Saved New = take(Code, T, Given, All);
  Saved Result = Place;
  if (Name == "release")
    Result = Make.save(held(Code, Place(), T), All);
  else if (Node *End = destroySmartPointer(Code, Place, T))
    All.push_back(End);
  All.push_back(hold(Code, Place(), T, New()));
  return Name == "reset" ? Make.block(All) : Make.then(All, Result());
}

} // namespace mpitidy::frontend::library
