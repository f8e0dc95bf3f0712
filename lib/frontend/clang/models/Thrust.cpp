// Thrust's vectors are lists. Its pointers, iterators and references are arrays
// of rank 0.

#include "lib/frontend/clang/lowering/Memory.h"
#include "lib/frontend/clang/lowering/Values.h"
#include "lib/frontend/clang/models/Strided.h"

using namespace clang;

namespace mpitidy::frontend::library {

using ir::Builtin;
using ir::Node;

static bool isReference(const Expr *E) {
  return classNameOf(ownTypeOf(E)) == "device_reference";
}

/// The element that one of Thrust's pointers, or a plain one, leads to.
static Recipe position(Arrays &Self, const Expr *E) {
  const QualType T = E->getType();
  if (!isPointerLike(T)) {
    const std::optional<ArrayLayout> Layout = layoutIn(E);
    return Layout && Layout->Is == ArrayLayout::Family::Pointer ? Self.view(E)
                                                                : nullptr;
  }
  if (Self.Code.TypeOf.sizeOf(elementOf(T)) == 0)
    return nullptr;
  return
      [&Self, E] { return Self.wrap({.Element = elementOf(E->getType())}, E); };
}

static Array moved(Arrays &Self, const Array &From, Number Elements) {
  return {.Element = From.Element, .First = Self.advance(From, Elements)};
}

static Recipe deriveFromVector(Arrays &Self, const Invocation &Call) {
  const StringRef Name = Call.name();
  const bool IsAtEnd = Name == "end" || Name == "cend" || Name == "back";
  if (!IsAtEnd && Call.op() != OO_Subscript &&
      !llvm::is_contained({"data", "begin", "cbegin", "front"}, Name))
    return nullptr;
  return [&Self, Call, IsAtEnd] {
    Body &Code = Self.Code;
    const QualType T = Call.objectType();
    const Saved Vector = Code.Make.share(Code.Calls.object(Call), Self.All);
    Array First{.Element = elementOf(T), .First = firstOf(Code, Vector(), T)};
    if (Call.op() == OO_Subscript)
      return moved(Self, First, Self.number(Call.Given[0]));
    if (!IsAtEnd)
      return First;
    Number Length = Code.Make.convert(lengthOf(Code, Vector(), T),
                                      Code.TypeOf.difference());
    return moved(Self, First,
                 Self.subtract(Length, Self.number(Call.name() == "back")));
  };
}

Recipe deriveThrust(Arrays &Self, const Invocation &Call) {
  if (!Call.Site->isPRValue() || !arrayLayoutOf(Call.Site->getType()))
    return nullptr;
  if (isList(Call.objectType()))
    return deriveFromVector(Self, Call);
  const auto Given = Call.written();
  if (Given.empty() || (Call.Object && Call.Object->getType()->isPointerType()))
    return nullptr;
  const Recipe From = position(Self, Given[0]);
  const OverloadedOperatorKind Op = Call.op();
  if (!From || isReference(Given[0]) != (Op == OO_Amp))
    return nullptr;
  if (Given.size() == 1 &&
      (Op == OO_Amp || Op == OO_Star || Call.name() == "base" ||
       Call.name() == "device_pointer_cast"))
    return [&Self, From] { return moved(Self, From(), Self.Make.integer(0)); };
  if (Given.size() != 2 || !isIndex(Given[1]) ||
      (Op != OO_Plus && Op != OO_Minus && Op != OO_Subscript))
    return nullptr;
  return [&Self, From, Op, By = Given[1]] {
    const Array Start = From();
    Number Steps = Self.number(By);
    return moved(Self, Start, Op == OO_Minus ? Self.Make.negate(Steps) : Steps);
  };
}

Recipe makeThrustPointer(Arrays &Self, const ArrayLayout &Layout,
                         Arguments From) {
  if (From.empty())
    return [Element = Layout.Element] { return Array{Element}; };
  return From.size() == 1 ? position(Self, From[0]) : nullptr;
}

/// The elements from one position up to another, or a count of them.
static Array range(Arrays &Self, const Recipe &First, const Expr *End) {
  Array Made = First();
  Number Count = isIndex(End) ? Self.number(End)
                              : Self.Code.Memory.distance(
                                    Self.Make.copy(Made.First),
                                    Self.Make.copy(position(Self, End)().First),
                                    Made.Element);
  Made.Axes = {{Count, Self.number(1)}};
  Made.IsPacked = true;
  return Made;
}

Node *constructThrustVector(Arrays &Self, Saved Place, QualType T,
                            Arguments From) {
  const Recipe First = From.size() == 2 ? position(Self, From[0]) : nullptr;
  if (libraryOf(T->getAsCXXRecordDecl()) != Library::Thrust || !First ||
      !position(Self, From[1]))
    return nullptr;
  const Array Source = range(Self, First, From[1]);
  Self.read(Source);
  Self.All.push_back(
      listOperation(Self.Code, Builtin::ListCreate, T, {Place()}));
  return Self.finish(spelled(
      listOperation(Self.Code, Builtin::ListResize, T,
                    {Place(), Self.Make.convert(Self.size(Source),
                                                Self.Code.TypeOf.size())})));
}

/// The algorithms that run no code of the user's.
static Node *callOnRange(Arrays &Self, const Invocation &Call) {
  const StringRef Name = Call.name();
  const Arguments Given = writtenArguments(Call);
  const bool Copies = Name == "copy" || Name == "copy_n";
  const bool Writes =
      llvm::is_contained({"fill", "fill_n", "sequence", "sort"}, Name);
  if ((!Copies && !Writes && Name != "reduce") || Given.size() < 2 + Copies)
    return nullptr;
  const Recipe First = position(Self, Given[0]);
  const Recipe Output = Copies ? position(Self, Given[2]) : nullptr;
  const Arguments Rest = Given.drop_front(2 + Copies);
  if (!First || (!isIndex(Given[1]) && !position(Self, Given[1])) ||
      (Copies && !Output) || !llvm::all_of(Rest, [](const Expr *E) {
        return E->getType()->isArithmeticType();
      }))
    return nullptr;
  const Array Input = range(Self, First, Given[1]);
  for (const Expr *E : Rest)
    Self.run(E);
  Array Written = Input;
  if (Copies) {
    const Array To = Output();
    Written.Element = To.Element;
    Written.First = To.First;
  }
  if (!Writes)
    Self.read(Input);
  if (Writes || Copies)
    Self.write(Written);
  Self.enterLibrary(Call);
  if (Call.Site->getType()->isArithmeticType() ||
      Call.Site->getType()->isVoidType())
    return Self.Code.Calls.unknownResult(Call, Self.All);
  // The others return the end of what they wrote.
  const Array End = moved(Self, Written, Self.size(Written));
  if (!Call.Result)
    return Self.finish(End.First);
  if (const auto Layout = arrayLayoutOf(Call.Site->getType())) {
    Self.store(Call.Result, *Layout, End);
    return Self.finish();
  }
  return Self.Code.Calls.unknownResult(Call, Self.All);
}

Node *callThrust(Arrays &Self, const Invocation &Call) {
  const StringRef Name = Call.name();
  if (isList(Call.objectType())) {
    if (Node *Result = callRange(Self.Code, Call))
      return Result;
    // These take and return iterators that are not pointers.
    return Name == "insert" || Name == "erase" ? nullptr
                                               : callList(Self.Code, Call);
  }
  const auto Given = Call.written();
  if (Given.empty() || (Call.Object && Call.Object->getType()->isPointerType()))
    return nullptr;
  if (Name == "swap" && Given.size() == 2 && isList(Given[0]->getType()))
    return spelled(listOperation(Self.Code, Builtin::ListSwap,
                                 Given[0]->getType(),
                                 {Self.Code.Values.argument(Given[0]),
                                  Self.Code.Values.argument(Given[1])}));
  const Recipe First = position(Self, Given[0]);
  if (!First)
    return nullptr;
  if (Name == "raw_pointer_cast" || (Name == "get" && Call.Object))
    return Self.finish(First().First);
  if (Call.Site->isGLValue() && Call.op() == OO_Star && Given.size() == 1)
    return Self.finishAt(Call, Self.advance(First(), Self.Make.integer(0)));
  if (!Call.Object)
    return callOnRange(Self, Call);
  if (!isReference(Call.Object))
    return nullptr;
  const bool Assigns =
      Call.op() == OO_Equal && Given[1]->getType()->isArithmeticType();
  if (!Assigns && !isa<CXXConversionDecl>(Call.Callee))
    return nullptr;
  Array Element = First();
  Element.IsPacked = true;
  if (Assigns) {
    Self.run(Given[1]);
    Self.write(Element);
  } else {
    Self.read(Element);
  }
  Self.enterLibrary(Call);
  return Self.Code.Calls.unknownResult(Call, Self.All);
}

} // namespace mpitidy::frontend::library
