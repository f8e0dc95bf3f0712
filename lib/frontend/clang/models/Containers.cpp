// Finds the array that an expression stands for, and hands calls of Kokkos,
// Eigen, Thrust and `mdspan` to their adapters.

#include "lib/frontend/clang/lowering/Memory.h"
#include "lib/frontend/clang/lowering/Places.h"
#include "lib/frontend/clang/lowering/Recovery.h"
#include "lib/frontend/clang/lowering/Values.h"
#include "lib/frontend/clang/models/Strided.h"

using namespace clang;

namespace mpitidy::frontend::library {

using ir::Node;
using Family = ArrayLayout::Family;
using Storage = ArrayLayout::Storage;

bool isIndex(const Expr *E) {
  return E->getType()->isIntegralOrUnscopedEnumerationType();
}

/// The operand of a conversion that keeps the object, or null.
static const Expr *sameObjectIn(const Expr *E) {
  if (const auto *Parens = dyn_cast<ParenExpr>(E))
    return Parens->getSubExpr();
  const auto *Cast = dyn_cast<ImplicitCastExpr>(E);
  return Cast && llvm::is_contained(
                     {CK_NoOp, CK_DerivedToBase, CK_UncheckedDerivedToBase},
                     Cast->getCastKind())
             ? Cast->getSubExpr()
             : nullptr;
}

/// The operand that gives `E` its value, if `E` only passes that on.
static const Expr *sameValueIn(const Expr *E) {
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E))
    return Temporary->getSubExpr();
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(E))
    return Bound->getSubExpr();
  if (const auto *Cast = dyn_cast<CastExpr>(E);
      Cast && (Cast->getCastKind() == CK_ConstructorConversion ||
               (Cast->getCastKind() == CK_NoOp && E->isPRValue())))
    return Cast->getSubExpr();
  return sameObjectIn(E);
}

static QualType objectTypeOf(const Expr *E) {
  const QualType T = E->getType();
  return T->isPointerType() ? T->getPointeeType() : T;
}

QualType ownTypeOf(const Expr *E) {
  while (const Expr *Inner = sameObjectIn(E))
    E = Inner;
  return objectTypeOf(E);
}

/// Of the conversions around an object, the innermost that yields an array.
static const Expr *arrayIn(const Expr *E) {
  const Expr *Inner = sameObjectIn(E);
  if (const Expr *Found = Inner ? arrayIn(Inner) : nullptr)
    return Found;
  return arrayLayoutOf(objectTypeOf(E)) ? E : nullptr;
}

std::optional<ArrayLayout> layoutIn(const Expr *E) {
  const Expr *Found = arrayIn(E);
  return Found ? arrayLayoutOf(objectTypeOf(Found)) : std::nullopt;
}

std::optional<Invocation> invocationIn(const Body &Code, const Expr *E) {
  if (Code.Recovery.isBroken(E))
    return std::nullopt;
  while (!Code.Values.pinned(E) && sameValueIn(E))
    E = sameValueIn(E);
  if (Code.Values.pinned(E))
    return std::nullopt;
  if (const auto *Made = dyn_cast<CXXConstructExpr>(E)) {
    const Arguments Given(Made->getArgs(), Made->getNumArgs());
    return Made->isElidable()
               ? invocationIn(Code, Given[0])
               : Invocation{E, Made->getConstructor(), nullptr, Given};
  }
  const auto *Site = dyn_cast<CallExpr>(E);
  if (!Site || !Site->getDirectCallee())
    return std::nullopt;
  Invocation Call{E,
                  Site->getDirectCallee(),
                  nullptr,
                  {Site->getArgs(), Site->getNumArgs()}};
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(Site))
    Call.Object = Member->getImplicitObjectArgument();
  else if (isa<CXXOperatorCallExpr>(Site) && isa<CXXMethodDecl>(Call.Callee))
    Call.Object = Call.Given.consume_front();
  return Call;
}

std::optional<Arguments> bracesIn(const Expr *E) {
  while (true) {
    if (const auto *List = dyn_cast<InitListExpr>(E)) {
      if (List->getNumInits() != 1 || !isa<InitListExpr>(List->getInit(0)))
        return List->inits();
      E = List->getInit(0);
    } else if (const auto *Made = dyn_cast<CXXStdInitializerListExpr>(E)) {
      E = Made->getSubExpr();
    } else if (const Expr *Inner = sameValueIn(E)) {
      E = Inner;
    } else {
      return std::nullopt;
    }
  }
}

Arguments writtenArguments(const Invocation &Call) {
  return Call.Given.take_until(
      [](const Expr *E) { return isa<CXXDefaultArgExpr>(E); });
}

static bool isOfMdspan(const Invocation &Call) {
  if (!Call.Object)
    return Call.name() == "submdspan";
  const std::optional<ArrayLayout> Layout = layoutIn(Call.Object);
  return Layout && Layout->Is == Family::Mdspan;
}

static Recipe derive(Arrays &Self, const Invocation &Call) {
  const Library From = libraryOf(Call.Callee);
  if (From == Library::Eigen)
    return deriveEigen(Self, Call);
  if (From == Library::Thrust)
    return deriveThrust(Self, Call);
  if (From == Library::None && !isInStd(Call.Callee))
    return nullptr;
  if (isOfMdspan(Call))
    return deriveMdspan(Self, Call);
  return From == Library::Kokkos ? deriveKokkos(Self, Call) : nullptr;
}

static Recipe make(Arrays &Self, const ArrayLayout &Layout, Arguments From,
                   bool MayAllocate) {
  switch (Layout.Is) {
  case Family::View:
    return makeKokkos(Self, Layout, From, MayAllocate);
  case Family::Matrix:
    return makeEigenView(Self, Layout, From);
  case Family::Mdspan:
    return makeMdspan(Self, Layout, From);
  case Family::Pointer:
    return makeThrustPointer(Self, Layout, From);
  }
  return nullptr;
}

/// What a call or a constructor gives, without the temporary for it.
static Recipe shortcut(Arrays &Self, const Expr *E, bool MayAllocate) {
  const std::optional<Invocation> Call =
      E->getType()->isPointerType() ? std::nullopt : invocationIn(Self.Code, E);
  if (!Call)
    return nullptr;
  if (!isa<CXXConstructorDecl>(Call->Callee))
    return derive(Self, *Call);
  const std::optional<ArrayLayout> Layout =
      arrayLayoutOf(Call->Site->getType());
  const Recipe Made =
      Layout ? make(Self, *Layout, writtenArguments(*Call), MayAllocate)
             : nullptr;
  if (!Made)
    return nullptr;
  return [&Self, Made, Site = Call->Site, Element = Layout->Element,
          Owns = Layout->Holds == Storage::Shared] {
    const auto Here = Self.Code.at(Site);
    Array Result = Made();
    if (!Result.First && !Element.isNull())
      Result.First = Self.Make.zero(Self.Code.TypeOf.pointerTo(Element));
    if (!Owns)
      Result.Owner = nullptr;
    Result.Place = {};
    Result.Layout.reset();
    return Result;
  };
}

Recipe Arrays::view(const Expr *E) {
  if (Recipe Direct = shortcut(*this, E, /*MayAllocate=*/false))
    return Direct;
  const Expr *Object = arrayIn(E);
  if (!Object)
    return nullptr;
  // A pinned expression is known by its outermost node.
  return [this, Object, E = Code.Values.pinned(E) ? E : Object] {
    const ArrayLayout Layout = *arrayLayoutOf(objectTypeOf(Object));
    Node *Address = E->getType()->isPointerType() ? Code.Values.value(E)
                                                  : Code.Places.address(E);
    if (!isSameType(objectTypeOf(E), Layout.Class))
      Address = Make.convert(Address, Code.TypeOf.pointerTo(Layout.Class));
    return load(Make.share(Address, All), Layout);
  };
}

Recipe Arrays::viewOrNew(const Expr *E) {
  const Recipe Direct = shortcut(*this, E, /*MayAllocate=*/true);
  return Direct ? Direct : view(E);
}

Node *constructContainer(Body &Code, Saved Place, QualType T, Arguments From) {
  Arrays Self(Code);
  if (isList(T))
    return constructThrustVector(Self, Place, T, From);
  const std::optional<ArrayLayout> Layout = arrayLayoutOf(T);
  if (!Layout)
    return nullptr;
  if (Layout->Holds == Storage::Unique || Layout->Holds == Storage::Inline)
    return constructMatrix(Self, Place, *Layout, From);
  const Recipe Made = make(Self, *Layout, From, /*MayAllocate=*/true);
  if (!Made)
    return nullptr;
  Self.store(Place, *Layout, Made());
  return Self.finish();
}

Node *destroyArray(Body &Code, Saved Place, const ArrayLayout &Layout) {
  Arrays Self(Code);
  if (Layout.Holds == Storage::Unique)
    return Code.Make.builtin(ir::Builtin::Free, Code.TypeOf.nothing(),
                             {Self.load(Place, Layout).First});
  if (Layout.Holds != Storage::Shared)
    return nullptr;
  Self.release(Self.load(Place, Layout), nullptr, /*IsDestructor=*/true);
  return Self.finish();
}

/// `swap` of two views, or of two matrices that own their elements.
static Node *swapArrays(Arrays &Self, const Invocation &Call) {
  const auto Sides = Call.written();
  if (Sides.size() != 2 || !Sides[0]->isLValue() || !Sides[1]->isLValue() ||
      !isSameType(ownTypeOf(Sides[0]), ownTypeOf(Sides[1])))
    return nullptr;
  const std::optional<ArrayLayout> Layout = arrayLayoutOf(ownTypeOf(Sides[0]));
  // Eigen's maps and blocks exchange their elements, as Thrust's references do.
  if (!Layout || Layout->Is == Family::Pointer ||
      (Layout->Is == Family::Matrix && Layout->Holds != Storage::Unique))
    return nullptr;
  Body &Code = Self.Code;
  const auto PlaceOf = [&](const Expr *E) {
    return Code.Make.save(Code.Places.address(arrayIn(E)), Self.All);
  };
  const Saved Left = PlaceOf(Sides[0]);
  const Saved Right = PlaceOf(Sides[1]);
  const ir::Variable *Var = Code.Make.local(Code.TypeOf.lower(Layout->Class));
  const Saved Spare = Code.Make.fixed(Code.Make.address(Var, Layout->Class));
  Self.All.push_back(Code.Make.lifetime(ir::NodeKind::Declare, Var));
  for (const auto &[To, From] : {std::pair(Spare, Left), std::pair(Left, Right),
                                 std::pair(Right, Spare)})
    Self.All.push_back(Code.Memory.copyBytes(To(), From(), Layout->Class));
  Self.All.push_back(Code.Make.lifetime(ir::NodeKind::EndOfLife, Var));
  return Self.finish();
}

/// A function of numbers, such as `Kokkos::sqrt`.
static bool onlyComputes(const Invocation &Call) {
  return !Call.Object && !Call.Given.empty() && Call.Site->isPRValue() &&
         Call.Site->getType()->isArithmeticType() &&
         llvm::all_of(Call.Given, [](const Expr *E) {
           return E->getType()->isArithmeticType() &&
                  (E->isPRValue() || E->getType().isConstQualified());
         });
}

/// A library that is given code which calls MPI may run it in any order.
static Node *callUnknownCode(Body &Code, const Invocation &Call) {
  Steps Passed;
  if (Call.Result)
    Passed.push_back(Call.Result());
  for (const Expr *E : Call.written())
    Passed.push_back(Code.Values.argument(E));
  return spelled(Code.Make.opaque(Code.Values.resultType(Call.Site), Passed));
}

Node *callContainer(Body &Code, const Invocation &Call) {
  const Library From = libraryOf(Call.Callee);
  if (From == Library::None && !isInStd(Call.Callee))
    return nullptr;
  Arrays Self(Code);
  if (Call.name() == "swap" || Call.name() == "kokkos_swap")
    if (Node *Swap = swapArrays(Self, Call))
      return Swap;
  if (From != Library::None && llvm::any_of(Call.Given, [&](const Expr *E) {
        return Code.TheUnit.Reach.reachesMpi(E->getType());
      }))
    return callUnknownCode(Code, Call);
  if (const std::optional<ArrayLayout> Layout =
          Call.Result ? arrayLayoutOf(Call.Site->getType()) : std::nullopt;
      Layout && Layout->Holds != Storage::Unique &&
      Layout->Holds != Storage::Inline) {
    if (const Recipe Derived = derive(Self, Call)) {
      Self.store(Call.Result, *Layout, Derived());
      return Self.finish();
    }
  }

  Node *Result = nullptr;
  if (From == Library::Eigen)
    Result = callEigen(Self, Call);
  else if (From == Library::Thrust)
    Result = callThrust(Self, Call);
  else if (Call.Object && layoutIn(Call.Object))
    Result = callViewMethod(Self, Call);
  else if (From == Library::Kokkos)
    Result = callKokkos(Self, Call);
  if (Result || From == Library::None || !onlyComputes(Call))
    return Result;
  Result = Code.Values.folded(Call.Site);
  return Result ? Result : changeArguments(Code, Call);
}

} // namespace mpitidy::frontend::library
