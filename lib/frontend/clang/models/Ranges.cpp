// What arrays, lists and views have in common: a first element and a length.

#include "lib/frontend/clang/lowering/LibraryModels.h"
#include "lib/frontend/clang/lowering/Memory.h"
#include "lib/frontend/clang/lowering/Places.h"
#include "lib/frontend/clang/lowering/Values.h"

using namespace clang;

namespace mpitidy::frontend::library {

using ir::Builtin;
using ir::Node;
using ir::NodeKind;
using ir::Operator;

/// A view is laid out as a pointer and then a length, whatever the library
/// does, since only these models look inside.
static Node *viewPart(Body &Code, Node *View, QualType T, bool Length) {
  const ASTContext &Context = Code.Context;
  return Length
             ? Code.Make.member(View, "", Code.TypeOf.sizeOf(Context.VoidPtrTy),
                                Context.getSizeType())
             : Code.Make.member(View, "", 0,
                                Context.getPointerType(elementOf(T)));
}

namespace {

enum class Access : std::uint8_t {
  None,
  Begin,
  End,
  Size,
  Bytes,
  Empty,
  At,
  Back,
  Fill,
  Prefix,
  Suffix,
  Part,
};

} // namespace

static Access accessOf(const Invocation &Call) {
  if (Call.op() == OO_Subscript)
    return Access::At;
  if (!Call.Object && Call.Given.size() != 1)
    return Access::None;
  return llvm::StringSwitch<Access>(Call.name())
      .Cases({"data", "c_str", "begin", "cbegin", "front"}, Access::Begin)
      .Cases({"end", "cend"}, Access::End)
      .Cases({"size", "ssize", "length"}, Access::Size)
      .Case("size_bytes", Access::Bytes)
      .Case("empty", Access::Empty)
      .Case("at", Access::At)
      .Case("back", Access::Back)
      .Case("fill", Access::Fill)
      .Case("first", Access::Prefix)
      .Case("last", Access::Suffix)
      .Case("subspan", Access::Part)
      .Default(Access::None);
}

static Node *subview(Body &Code, const Invocation &Call, Access How,
                     Saved Range, QualType T) {
  Builder &Make = Code.Make;
  Steps All;
  const Saved Given = Make.share(Code.Values.value(Call.Given[0]), All);
  const auto Rest = [&] {
    return Make.binary(Operator::Subtract, lengthOf(Code, Range(), T), Given());
  };
  Node *First = firstOf(Code, Range(), T);
  if (How != Access::Prefix)
    First = Code.Memory.advance(First, How == Access::Part ? Given() : Rest(),
                                elementOf(T));
  Node *Length = Given();
  if (How == Access::Part)
    Length = Call.Given[1]->isDefaultArgument()
                 ? Rest()
                 : Code.Values.value(Call.Given[1]);
  return Make.then(
      All, makeView(Code, Call.Result, Call.Site->getType(), First, Length));
}

bool isContiguous(QualType T) {
  const StdClass Class = classify(T);
  return isList(T) || Class == StdClass::View || T->isConstantArrayType() ||
         (Class == StdClass::Array && fixedLength(T));
}

Node *firstOf(Body &Code, Node *Range, QualType T) {
  if (isList(T))
    return listOperation(Code, Builtin::ListData, T, {Range});
  const QualType Element = elementOf(T);
  if (classify(T) == StdClass::View)
    return Code.Make.load(viewPart(Code, Range, T, /*Length=*/false),
                          Code.TypeOf.pointerTo(Element));
  return Code.Make.convert(
      Range, Code.TypeOf.pointerTo(T.isConstQualified() ? Element.withConst()
                                                        : Element));
}

Node *lengthOf(Body &Code, Node *Range, QualType T) {
  if (isList(T))
    return listOperation(Code, Builtin::ListSize, T, {Range});
  if (const ConstantArrayType *Array = Code.Context.getAsConstantArrayType(T))
    return Code.Make.size(Array->getSExtSize());
  if (const std::optional<std::int64_t> Length = fixedLength(T))
    return Code.Make.size(*Length);
  return Code.Make.load(viewPart(Code, Range, T, /*Length=*/true),
                        Code.TypeOf.size());
}

Node *countFrom(Body &Code, Saved First, Node *Last, QualType Element) {
  Node *Start = First();
  const Node &End = Last->unconverted();
  Node *Count = nullptr;
  if (isSameValue(End, Start->unconverted()))
    Count = Code.Make.size(0);
  else if (End.is(NodeKind::Index) &&
           End.stride() == Code.TypeOf.sizeOf(Element) &&
           isSameValue(End.operand(0).unconverted(), Start->unconverted()))
    Count = Code.Make.reuse(End.operand(1));
  else
    Count = Code.Memory.distance(Start, Last, Element);
  return Code.Make.adapt(Count, Code.TypeOf.size());
}

Node *makeView(Body &Code, Saved Place, QualType T, Node *First, Node *Length) {
  Builder &Make = Code.Make;
  Steps All{Make.store(viewPart(Code, Place(), T, /*Length=*/false), First,
                       Code.TypeOf.pointerTo(elementOf(T)))};
  if (!fixedLength(T))
    All.push_back(Make.store(viewPart(Code, Place(), T, /*Length=*/true),
                             Make.adapt(Length, Code.TypeOf.size()),
                             Code.TypeOf.size()));
  return Make.block(All);
}

Node *constructView(Body &Code, Saved Place, QualType T, Arguments From) {
  Builder &Make = Code.Make;
  if (From.empty())
    return makeView(Code, Place, T,
                    Make.zero(Code.TypeOf.pointerTo(elementOf(T))),
                    Make.size(0));
  const QualType Given = From[0]->getType();
  Steps All;
  if (From.size() == 1 && isContiguous(Given)) {
    const Saved Range = Make.save(Code.Places.address(From[0]), All);
    return Make.then(All,
                     makeView(Code, Place, T, firstOf(Code, Range(), Given),
                              lengthOf(Code, Range(), Given)));
  }
  if (From.size() != 2 || !(isPointerLike(Given) || Given->isArrayType()))
    return nullptr;
  const Saved First = Make.share(Code.Values.value(From[0]), All);
  Node *Length = Code.Values.value(From[1]);
  if (Length->Ty->is(ir::TypeKind::Pointer))
    Length = countFrom(Code, First, Length, elementOf(T));
  return Make.then(All, makeView(Code, Place, T, First(), Length));
}

Node *callRange(Body &Code, const Invocation &Call) {
  const Access How = accessOf(Call);
  if (How == Access::None || (!Call.Object && How > Access::Empty))
    return nullptr;
  const QualType T = Call.Object ? Call.objectType() : Call.Given[0]->getType();
  if (!isContiguous(T) ||
      (How >= Access::Prefix) != static_cast<bool>(Call.Result))
    return nullptr;
  const QualType Element = elementOf(T);
  if ((How >= Access::Fill && Call.Given.empty()) ||
      (How == Access::Fill && !isScalar(Element)))
    return nullptr;

  Builder &Make = Code.Make;
  Node *Address = Call.Object ? Code.Calls.object(Call)
                              : Code.Places.address(Call.Given[0]);
  if (How == Access::Begin)
    return firstOf(Code, Address, T);
  if (How == Access::At) {
    Node *First = firstOf(Code, Address, T);
    return Code.Memory.advance(First, Code.Values.value(Call.Given[0]),
                               Element);
  }
  Steps All;
  const Saved Range = Make.share(Address, All);
  if (How >= Access::Prefix)
    return Make.then(All, subview(Code, Call, How, Range, T));
  Node *Length = lengthOf(Code, Range(), T);
  switch (How) {
  case Access::Size:
    return Make.then(All,
                     Make.adapt(Length, Code.Values.resultType(Call.Site)));
  case Access::Bytes:
    return Make.then(All, Make.binary(Operator::Multiply, Length,
                                      Code.Memory.sizeOf(Element)));
  case Access::Empty:
    return Make.then(All, Make.binary(Operator::Equal, Length, Make.size(0)));
  case Access::Fill:
    return Make.then(All,
                     spelled(Make.builtin(Builtin::Fill, Code.TypeOf.nothing(),
                                          {firstOf(Code, Range(), T), Length,
                                           Code.Values.value(Call.Given[0])},
                                          Code.TypeOf.lower(Element))));
  case Access::Back:
    Length = Make.binary(Operator::Subtract, Length, Make.size(1));
    [[fallthrough]];
  default:
    return Make.then(
        All, Code.Memory.advance(firstOf(Code, Range(), T), Length, Element));
  }
}

} // namespace mpitidy::frontend::library
