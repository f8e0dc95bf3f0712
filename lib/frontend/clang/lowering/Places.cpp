#include "lib/frontend/clang/lowering/Places.h"

#include "lib/frontend/clang/ast/Expressions.h"
#include "lib/frontend/clang/lowering/Calls.h"
#include "lib/frontend/clang/lowering/Memory.h"
#include "lib/frontend/clang/lowering/Recovery.h"
#include "lib/frontend/clang/lowering/Scopes.h"
#include "lib/frontend/clang/lowering/Values.h"
#include "lib/frontend/clang/lowering/Variables.h"

using namespace clang;

namespace mpitidy::frontend {

using ir::Node;
using ir::NodeKind;

Node *PlaceLowering::address(const Expr *E) {
  const auto Here = Code.at(E);
  if (const Saved Known = Code.Values.pinned(E);
      Known && (E->isGLValue() || !isScalar(E->getType())))
    return Known();
  if (Code.Recovery.isBroken(E))
    return Make.unknown(TypeOf.pointerTo(E->getType()),
                        {Code.Recovery.opaque(E)});
  if (E->isPRValue() && !isa<MemberExpr, DeclRefExpr>(E->IgnoreParens()) &&
      !E->getType()->isFunctionType())
    return Code.Temporaries.materialize(E, /*LastsForScope=*/false);
  if (const Expr *Inner = unwrapped(E))
    return address(Inner);
  if (const auto *Unary = dyn_cast<UnaryOperator>(E);
      Unary && Unary->getOpcode() == UO_Deref)
    return Code.Values.value(Unary->getSubExpr());
  Node *Result = locate(E);
  Result->Where = Make.Here;
  return spelled(Result);
}

Node *PlaceLowering::locate(const Expr *E) {
  const ir::Type *Ty = TypeOf.pointerTo(E->getType());
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return Code.Variables.named(Name->getDecl());
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return member(Member);
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return subscript(Element);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return Code.Calls.call(Call, {});
  if (const auto *Literal = dyn_cast<StringLiteral>(E))
    return stringLiteral(Literal);
  if (const auto *Name = dyn_cast<PredefinedExpr>(E);
      Name && Name->getFunctionName())
    return stringLiteral(Name->getFunctionName());
  if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(E))
    return Code.Temporaries.materialize(Literal->getInitializer(),
                                        /*LastsForScope=*/true);
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E))
    return Code.Temporaries.materialize(Temporary->getSubExpr(),
                                        Temporary->getStorageDuration() !=
                                            SD_FullExpression);
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E))
    return Code.Values.conditional(
        Choice, Ty, [&](const Expr *Arm) { return address(Arm); });
  if (const Expr *Changed = modifiedBy(E)) {
    Steps All;
    const Saved Place = Make.save(address(Changed), All);
    All.push_back(Code.Operators.modify(E, Place()));
    return Make.then(All, Place());
  }
  if (const auto *Comma = dyn_cast<BinaryOperator>(E);
      Comma && Comma->isCommaOp())
    return Make.sequence(
        {Code.Values.effect(Comma->getLHS()), address(Comma->getRHS())});
  const auto *Cast = dyn_cast<CastExpr>(E);
  if (!Cast)
    return Make.unknown(Ty, {Code.Recovery.opaque(E)});
  Node *From = address(Cast->getSubExpr());
  switch (Cast->getCastKind()) {
  case CK_NoOp:
  case CK_UserDefinedConversion:
    return From;
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
    return baseClass(From, Cast);
  case CK_LValueBitCast:
    return Make.convert(From, Ty);
  default:
    return Make.unknown(Ty, {From});
  }
}

Node *PlaceLowering::member(const MemberExpr *E) {
  const Expr *Base = E->getBase();
  const auto *Field = dyn_cast<FieldDecl>(E->getMemberDecl());
  if (const Saved Place = Code.Variables.boundMember(Field);
      Place && ownFieldIn(E))
    return Place();
  if (!Field) {
    Steps Before;
    if (Base->HasSideEffects(Context))
      Before.push_back(Code.Values.effect(Base));
    return Make.then(Before, Code.Variables.named(E->getMemberDecl()));
  }
  Node *Place =
      field(E->isArrow() ? Code.Values.value(Base) : address(Base), Field);
  if (Field->getType()->isReferenceType())
    return Make.load(Place, TypeOf.lower(Field->getType()));
  // The member of a constant is constant.
  Place->Ty = TypeOf.pointerTo(E->getType());
  return Place;
}

Node *PlaceLowering::field(Node *Record, const FieldDecl *Field) {
  const QualType T = Field->getType();
  if (classify(Context.getCanonicalTagType(Field->getParent())) ==
      StdClass::Array)
    return Make.convert(Record, TypeOf.pointerTo(T));
  if (const auto Offset = TypeOf.offsetOf(Field))
    return Make.member(Record, identifierOf(Field), *Offset, T);
  return Make.unknown(TypeOf.pointerTo(T), {Record});
}

Node *PlaceLowering::subscript(const ArraySubscriptExpr *E) {
  const Expr *Base = E->getBase();
  // A SIMD vector has no elements in the IR.
  if (!Base->getType()->isPointerType())
    return Make.unknown(
        TypeOf.pointerTo(E->getType()),
        {Code.Values.argument(Base), Code.Values.value(E->getIdx())});
  Node *First = Code.Values.value(Base);
  return Code.Memory.advance(First, Code.Values.value(E->getIdx()),
                             E->getType());
}

Node *PlaceLowering::baseClass(Node *Derived, const CastExpr *Cast) {
  const auto ClassOf = [](QualType T) {
    return T->isPointerType() ? T->getPointeeType() : T;
  };
  const QualType Wanted = ClassOf(Cast->getType());
  QualType Class = ClassOf(Cast->getSubExpr()->getType());
  std::int64_t Total = 0;
  for (const CXXBaseSpecifier *Base : Cast->path()) {
    const auto Offset = TypeOf.offsetOf(*Base, Class);
    if (!Offset)
      return Make.unknown(TypeOf.pointerTo(Wanted), {Derived});
    Total += *Offset;
    Class = Base->getType();
  }
  // The pointer may be null, which only a conversion keeps.
  return Total == 0 ? Make.convert(Derived, TypeOf.pointerTo(Wanted))
                    : Make.member(Derived, "", Total, Wanted);
}

Node *PlaceLowering::stringLiteral(const StringLiteral *Literal) {
  Node *Result =
      Make.make(NodeKind::String, TypeOf.pointerTo(Literal->getType()));
  Result->setSize(Literal->getByteLength() + Literal->getCharByteWidth());
  Result->Name = Literal->getBytes();
  return Result;
}

} // namespace mpitidy::frontend
