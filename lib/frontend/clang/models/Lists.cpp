// std::vector and std::string.

#include "lib/frontend/clang/lowering/Initializers.h"
#include "lib/frontend/clang/lowering/LibraryModels.h"
#include "lib/frontend/clang/lowering/Memory.h"
#include "lib/frontend/clang/lowering/Objects.h"
#include "lib/frontend/clang/lowering/Places.h"
#include "lib/frontend/clang/lowering/Values.h"

using namespace clang;

namespace mpitidy::frontend::library {

using ir::Builtin;
using ir::Node;
using ir::Operator;

static bool isInteger(const Expr *E) {
  return E->getType()->isIntegralOrEnumerationType();
}

static bool isPointerOrArray(const Expr *E) {
  return isPointerLike(E->getType()) || E->getType()->isArrayType();
}

namespace {

/// The ways to say what a list is to hold.
enum class Contents : std::uint8_t {
  Unknown,
  Nothing,
  /// A count, with or without a value.
  Copies,
  /// Another list, or an initialiser list.
  Range,
  TwoIterators,
  /// A C string, with or without a length.
  Text,
};

} // namespace

static Contents contentsOf(QualType T, Arguments From) {
  const bool IsString = classify(T) == StdClass::String;
  if (From.empty())
    return Contents::Nothing;
  if (From.size() > 2)
    return Contents::Unknown;
  const QualType First = From[0]->getType();
  if (isInteger(From[0])) {
    const bool Fits = From.size() == 1 ? !IsString
                                       : isScalar(From[1]->getType()) ==
                                             isScalar(elementOf(T));
    return Fits ? Contents::Copies : Contents::Unknown;
  }
  if (isPointerOrArray(From[0])) {
    if (From.size() == 2 && isPointerOrArray(From[1]))
      return Contents::TwoIterators;
    return IsString && elementOf(T)->isCharType() &&
                   (From.size() == 1 || isInteger(From[1]))
               ? Contents::Text
               : Contents::Unknown;
  }
  return From.size() == 1 && isContiguous(First) &&
                 isSameType(elementOf(First), elementOf(T))
             ? Contents::Range
             : Contents::Unknown;
}

namespace {

/// Collects the steps of one operation on one list.
class List {
public:
  List(Body &Code, Node *Address, QualType T)
      : Code(Code), Make(Code.Make), T(T), Element(elementOf(T)),
        Place(Make.save(Address, All)) {}

  Node *finish(Node *Result = nullptr) {
    return Result ? Make.then(All, Result) : Make.sequence(All);
  }
  Node *self() { return Place(); }
  Node *apply(Builtin Does, Operands More = {}) {
    Steps From{Place()};
    From.append(More.begin(), More.end());
    return listOperation(Code, Does, T, From);
  }
  void run(Builtin Does, Operands More = {}) {
    All.push_back(spelled(apply(Does, More)));
  }
  Node *count(const Expr *E) {
    return Make.adapt(Code.Values.value(E), Code.TypeOf.size());
  }

  /// Gives a new list the elements between the braces; false if `From` is
  /// anything else.
  bool takeBraces(Arguments From) {
    const auto *Braces =
        From.size() == 1
            ? dyn_cast<CXXStdInitializerListExpr>(From[0]->IgnoreImplicit())
            : nullptr;
    const auto *Values =
        Braces ? dyn_cast<InitListExpr>(Braces->getSubExpr()->IgnoreImplicit())
               : nullptr;
    if (!Values)
      return false;
    const Saved Count = Make.fixed(Make.size(Values->getNumInits()));
    run(Builtin::ListResize, {Count()});
    All.push_back(Code.Initializers.initializeElements(Make.fixed(data()),
                                                       Element, Values, Count));
    return true;
  }

  void assign(Contents Form, Arguments From, bool IsNew) {
    if (Form == Contents::Copies) {
      if (!IsNew) {
        Code.Values.pinValue(From[0], All);
        if (From.size() > 1 && isScalar(Element))
          pinValue(From[1]);
        clear();
      }
      resize(From, /*IsEmpty=*/true);
    } else if (Form == Contents::Range && From[0]->isXValue() &&
               isSameType(From[0]->getType(), T)) {
      const Saved Other = Make.save(Code.Places.address(From[0]), All);
      run(Builtin::ListSwap, {Other()});
      if (!IsNew)
        All.push_back(listOperation(Code, Builtin::ListResize, T,
                                    {Other(), Make.size(0)}));
    } else if (Form != Contents::Nothing) {
      copy(source(Form, From));
    }
  }

  void clear() {
    if (Node *End = destroyElements())
      All.push_back(End);
    run(Builtin::ListResize, {Make.size(0)});
  }

  Node *destroyElements() {
    return Code.Objects.destroyElements(Make.fixed(data()), Make.fixed(size()),
                                        Element);
  }

  /// `From` is a length and perhaps a value.
  void resize(Arguments From, bool IsEmpty) {
    if (isScalar(Element)) {
      Node *Length = count(From[0]);
      run(Builtin::ListResize, {Length, scalar(From.drop_front())});
      return;
    }
    const Saved Length = Make.save(count(From[0]), All);
    if (From.size() > 1)
      Code.Values.pin(From[1], All);
    const Saved Old = Make.save(IsEmpty ? Make.size(0) : size(), All);
    run(Builtin::ListResize, {Length()});
    if (From.size() == 1 && (Element.isTrivialType(Code.Context) ||
                             classify(Element) == StdClass::Complex)) {
      Node *Zeros = Code.Memory.clear(
          IsEmpty ? data() : at(Old()),
          bytes(IsEmpty ? Length()
                        : Make.binary(Operator::Subtract, Length(), Old())));
      All.push_back(
          IsEmpty
              ? Zeros
              : Make.when(Make.binary(Operator::Less, Old(), Length()), Zeros));
      return;
    }
    All.push_back(Make.repeat(Old(), Length(), [&](Saved Index) {
      return Code.Objects.emplace(Make.fixed(at(Index())), Element,
                                  From.drop_front());
    }));
  }

  /// Yields the address of the new element.
  Node *append(Arguments From) {
    // The arguments may read the list, so they run before it grows.
    for (const Expr *E : From)
      pinValue(E);
    const Saved Slot = Make.save(spelled(apply(Builtin::ListAppend)), All);
    All.push_back(Code.Objects.emplace(Slot, Element, From));
    return Slot();
  }

  void removeLast() {
    run(Builtin::ListResize,
        {Make.binary(Operator::Subtract, size(), Make.size(1))});
  }

  /// `From` holds the arguments after the position. Yields the first new
  /// element.
  Node *insert(const Expr *Position, Contents Form, Arguments From) {
    const Saved Offset = offsetOf(Position);
    Run Added;
    if (Form == Contents::Range || Form == Contents::TwoIterators) {
      Added = source(Form, From);
    } else {
      Added.Count =
          Make.save(From.size() == 2 ? count(From[0]) : Make.size(1), All);
      pinValue(From.back());
    }
    const Saved Old = Make.save(size(), All);
    run(Builtin::ListResize,
        {Make.binary(Operator::Add, Old(), Added.Count())});
    shift(Make.binary(Operator::Add, Offset(), Added.Count()), Offset, Old);
    if (Added.First && isSameType(Added.Element, Element))
      All.push_back(copyElements(at(Offset()), Added.First(), Added.Count()));
    else if (!Added.First && isScalar(Element))
      All.push_back(
          Make.builtin(Builtin::Fill, Code.TypeOf.nothing(),
                       {at(Offset()), Added.Count(), scalar(From.back())},
                       Code.TypeOf.lower(Element)));
    else if (From.size() == 1)
      All.push_back(
          Code.Objects.emplace(Make.fixed(at(Offset())), Element, From));
    else
      All.push_back(Make.builtin(Builtin::Overwrite, {at(Offset())}));
    return at(Offset());
  }

  Node *erase(Arguments From) {
    const Saved Begin = offsetOf(From[0]);
    const Saved End =
        From.size() == 2
            ? offsetOf(From[1])
            : Make.fixed(Make.binary(Operator::Add, Begin(), Make.size(1)));
    const Saved Old = Make.save(size(), All);
    shift(Begin(), End, Old);
    run(Builtin::ListResize,
        {Make.binary(Operator::Subtract, Old(),
                     Make.binary(Operator::Subtract, End(), Begin()))});
    return at(Begin());
  }

private:
  struct Run {
    Saved First;
    Saved Count;
    QualType Element;
  };

  Node *data() { return apply(Builtin::ListData); }
  Node *size() { return apply(Builtin::ListSize); }
  Node *at(Node *Index) { return Code.Memory.advance(data(), Index, Element); }
  Node *bytes(Node *Count) {
    return Make.binary(Operator::Multiply, Count, Code.Memory.sizeOf(Element));
  }
  Node *scalar(Arguments From) {
    const ir::Type *Ty = Code.TypeOf.lower(Element);
    return From.empty() ? Make.zero(Ty)
                        : Make.adapt(Code.Values.value(From[0]), Ty);
  }
  void pinValue(const Expr *E) {
    if (isScalar(E->getType()) && isScalar(Element))
      Code.Values.pinValue(E, All);
    else
      Code.Values.pin(E, All);
  }
  Saved offsetOf(const Expr *Position) {
    return Make.save(countFrom(Code, Make.fixed(data()),
                               Code.Values.value(Position), Element),
                     All);
  }
  Node *copyElements(Node *To, Node *From, Node *Count) {
    return Make.builtin(Builtin::Copy, To->Ty, {To, From, bytes(Count)});
  }
  /// Moves the elements from `From` up to `Limit` so that they start at `To`.
  void shift(Node *To, Saved From, Saved Limit) {
    All.push_back(Make.when(
        Make.binary(Operator::Less, From(), Limit()),
        copyElements(at(To), at(From()),
                     Make.binary(Operator::Subtract, Limit(), From()))));
  }

  Run source(Contents Form, Arguments From) {
    const QualType Given = From[0]->getType();
    Run Result{.Element = elementOf(Given)};
    Node *Count = nullptr;
    if (Form == Contents::Range) {
      const Saved Range = Make.save(Code.Places.address(From[0]), All);
      Result.First = Make.fixed(firstOf(Code, Range(), Given));
      Count = lengthOf(Code, Range(), Given);
    } else {
      Result.First = Make.share(Code.Values.value(From[0]), All);
      const auto *Literal =
          dyn_cast<StringLiteral>(From[0]->IgnoreParenImpCasts());
      if (Form == Contents::TwoIterators)
        Count = countFrom(Code, Result.First, Code.Values.value(From[1]),
                          Result.Element);
      else if (From.size() == 2)
        Count = count(From[1]);
      else if (Literal && !Literal->getBytes().contains('\0'))
        Count = Make.size(Literal->getLength());
      else
        Count = Make.builtin(Builtin::StringLength, Code.TypeOf.size(),
                             {Result.First()});
    }
    Result.Count = Make.save(Count, All);
    return Result;
  }

  void copy(const Run &From) {
    const bool IsSame = isSameType(From.Element, Element);
    if (IsSame && isPlainData(Element, Code.Context)) {
      run(Builtin::ListAssign, {From.First(), From.Count()});
      return;
    }
    // Copied bytes would share what the elements own, so these are unknown.
    run(Builtin::ListResize, {Make.size(0)});
    run(Builtin::ListResize, {From.Count()});
    if (Code.TheUnit.Reach.reachesMpi(Element))
      All.push_back(Make.opaque(Code.TypeOf.nothing(), {From.First(), data()}));
  }

  Body &Code;
  Builder &Make;
  QualType T;
  QualType Element;
  Steps All;
  Saved Place;
};

} // namespace

static Node *insertOrErase(Body &Code, const Invocation &Call) {
  const QualType T = Call.objectType();
  const Arguments Given = Call.Given;
  if (Given.empty() || classify(T) != StdClass::Vector ||
      !isPlainData(elementOf(T), Code.Context))
    return nullptr;
  const Arguments Added = Given.drop_front();
  const bool IsOne =
      Added.size() == 1 && isSameType(Added[0]->getType(), elementOf(T));
  const Contents Form = IsOne ? Contents::Copies : contentsOf(T, Added);
  if (Call.name() == "insert" && Form == Contents::Unknown)
    return nullptr;
  List Self(Code, Code.Calls.object(Call), T);
  return Self.finish(Call.name() == "erase"
                         ? Self.erase(Given)
                         : Self.insert(Given[0], Form, Added));
}

Node *listOperation(Body &Code, Builtin Does, QualType T, Operands From) {
  const QualType Element = elementOf(T);
  const ir::Type *Ty = Code.TypeOf.nothing();
  if (Does == Builtin::ListSize)
    Ty = Code.TypeOf.size();
  else if (Does == Builtin::ListData || Does == Builtin::ListAppend)
    Ty = Code.TypeOf.pointerTo(T.isConstQualified() ? Element.withConst()
                                                    : Element);
  Node *Result = Code.Make.builtin(Does, Ty, From, Code.TypeOf.lower(Element));
  Result->HasTerminator = classify(T) == StdClass::String;
  return Result;
}

Node *constructList(Body &Code, Saved Place, QualType T, Arguments From) {
  const Contents Form = contentsOf(T, From);
  if (Form == Contents::Unknown)
    return nullptr;
  List Self(Code, Place(), T.getUnqualifiedType());
  Self.run(Builtin::ListCreate);
  if (!Self.takeBraces(From))
    Self.assign(Form, From, /*IsNew=*/true);
  return Self.finish();
}

Node *destroyList(Body &Code, Saved Place, QualType T) {
  List Self(Code, Place(), T);
  Node *Free =
      Code.Make.builtin(Builtin::Free, {Self.apply(Builtin::ListData)});
  Node *Elements = Self.destroyElements();
  return Self.finish(Elements ? Code.Make.block({Elements, Free}) : Free);
}

Node *callList(Body &Code, const Invocation &Call) {
  const QualType T = Call.objectType();
  if (!isList(T) || cast<CXXMethodDecl>(Call.Callee)->isConst())
    return nullptr;
  const StringRef Name = Call.op() == OO_Equal ? "assign" : Call.name();
  const auto Written = Call.written();
  const Arguments Given = Arguments(Written).drop_front();
  if (Name == "insert" || Name == "erase")
    if (Node *Result = insertOrErase(Code, Call))
      return Result;

  const bool Appends = Name == "push_back" || Name == "emplace_back";
  const bool IsSimple =
      Appends ||
      llvm::is_contained({"reserve", "clear", "swap", "shrink_to_fit"}, Name);
  const bool Assigns =
      Name == "assign" && contentsOf(T, Given) != Contents::Unknown;
  // The other methods may destroy elements, whose destructors must then not
  // call MPI.
  if (!IsSimple && Code.TheUnit.Reach.reachesMpi(T))
    return nullptr;
  if (!IsSimple && !Assigns && Name != "resize" && Name != "pop_back") {
    // A vector may be given handles to keep, or hand out reverse iterators.
    return classify(T) == StdClass::String ? changeArguments(Code, Call)
                                           : nullptr;
  }

  List Self(Code, Code.Calls.object(Call), T);
  if (Appends) {
    Node *Added = Self.append(Given);
    return Self.finish(Call.Site->isGLValue() ? Added : nullptr);
  }
  if (Assigns)
    Self.assign(contentsOf(T, Given), Given, /*IsNew=*/false);
  else if (Name == "resize")
    Self.resize(Given, /*IsEmpty=*/false);
  else if (Name == "reserve" && !Given.empty())
    Self.run(Builtin::ListReserve, {Self.count(Given[0])});
  else if (Name == "swap")
    Self.run(Builtin::ListSwap, {Code.Places.address(Given[0])});
  else if (Name == "clear")
    Self.clear();
  else if (Name == "pop_back")
    Self.removeLast();
  return Self.finish(Call.Site->isGLValue() ? Self.self() : nullptr);
}

} // namespace mpitidy::frontend::library
