// Expressions that name an object, and arithmetic on addresses.

#include "lib/frontend/clang/lowering/Body.h"

using namespace clang;

namespace mpitidy::frontend {

using ir::Node;
using ir::NodeKind;
using ir::Operator;

Node *Body::address(const Expr *E) {
  const auto Here = at(E);
  if (const Saved Known = Pinned.lookup(E);
      Known && (E->isGLValue() || !isScalar(E->getType())))
    return Known();
  if (isBroken(E))
    return Make.unknown(TypeOf.pointerTo(E->getType()), {opaque(E)});
  if (E->isPRValue() && !isa<MemberExpr, DeclRefExpr>(E->IgnoreParens()) &&
      !E->getType()->isFunctionType())
    return materialize(E, /*LastsForScope=*/false);
  if (const Expr *Inner = unwrapped(E))
    return address(Inner);
  if (const auto *Unary = dyn_cast<UnaryOperator>(E);
      Unary && Unary->getOpcode() == UO_Deref)
    return value(Unary->getSubExpr());
  Node *Result = locate(E);
  Result->Where = Make.Here;
  return spelled(Result);
}

Node *Body::locate(const Expr *E) {
  const ir::Type *Ty = TypeOf.pointerTo(E->getType());
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return named(Name->getDecl());
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return member(Member);
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return subscript(Element);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return call(Call, {});
  if (const auto *Literal = dyn_cast<StringLiteral>(E))
    return text(Literal);
  if (const auto *Name = dyn_cast<PredefinedExpr>(E);
      Name && Name->getFunctionName())
    return text(Name->getFunctionName());
  if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(E))
    return materialize(Literal->getInitializer(), /*LastsForScope=*/true);
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E))
    return materialize(Temporary->getSubExpr(),
                       Temporary->getStorageDuration() != SD_FullExpression);
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E))
    return choose(Choice, Ty, [&](const Expr *Arm) { return address(Arm); });
  if (const Expr *Changed = modifiedBy(E)) {
    Steps All;
    const Saved Place = Make.save(address(Changed), All);
    All.push_back(modify(E, Place()));
    return Make.then(All, Place());
  }
  if (const auto *Comma = dyn_cast<BinaryOperator>(E);
      Comma && Comma->isCommaOp())
    return Make.sequence({effect(Comma->getLHS()), address(Comma->getRHS())});
  const auto *Cast = dyn_cast<CastExpr>(E);
  if (!Cast)
    return Make.unknown(Ty, {opaque(E)});
  Node *From = address(Cast->getSubExpr());
  switch (Cast->getCastKind()) {
  case CK_NoOp:
  case CK_UserDefinedConversion:
    return From;
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
    return base(From, Cast);
  case CK_LValueBitCast:
    return Make.convert(From, Ty);
  default:
    return Make.unknown(Ty, {From});
  }
}

Node *Body::named(const ValueDecl *D) {
  if (const Saved Place = Storage.lookup(D))
    return Place();
  const QualType T = D->getType();
  if (const auto *Function = dyn_cast<FunctionDecl>(D)) {
    Node *Result = Make.make(NodeKind::FunctionAddress, TypeOf.pointerTo(T));
    Result->Callee = Whole.function(Function);
    return Result;
  }
  if (const auto *Binding = dyn_cast<BindingDecl>(D);
      Binding && Binding->getBinding())
    return address(Binding->getBinding());
  // A lambda may use a constant without capturing it.
  const auto *Var = dyn_cast<VarDecl>(D);
  const bool IsConstant = Var && !Var->isInvalidDecl() &&
                          Var->isUsableInConstantExpressions(Context);
  if (!Var || (!Var->hasGlobalStorage() && !IsConstant))
    return Make.unknown(TypeOf.pointerTo(T.getNonReferenceType()));
  Node *Place = Make.address(Whole.global(Var), T);
  return T->isReferenceType() ? Make.load(Place, TypeOf.lower(T)) : Place;
}

const FieldDecl *ownFieldIn(const Stmt *S) {
  const auto *Member = dyn_cast<MemberExpr>(S);
  return Member && isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts())
             ? dyn_cast<FieldDecl>(Member->getMemberDecl())
             : nullptr;
}

Node *Body::member(const MemberExpr *E) {
  const Expr *Base = E->getBase();
  const auto *Field = dyn_cast<FieldDecl>(E->getMemberDecl());
  if (const Saved Place = Storage.lookup(Field); Place && ownFieldIn(E))
    return Place();
  if (!Field) {
    Steps Before;
    if (Base->HasSideEffects(Context))
      Before.push_back(effect(Base));
    return Make.then(Before, named(E->getMemberDecl()));
  }
  Node *Place = field(E->isArrow() ? value(Base) : address(Base), Field);
  if (Field->getType()->isReferenceType())
    return Make.load(Place, TypeOf.lower(Field->getType()));
  // The member of a constant is constant.
  Place->Ty = TypeOf.pointerTo(E->getType());
  return Place;
}

Node *Body::field(Node *Record, const FieldDecl *Field) {
  const QualType T = Field->getType();
  if (classify(Context.getCanonicalTagType(Field->getParent())) ==
      StdClass::Array)
    return Make.convert(Record, TypeOf.pointerTo(T));
  if (const auto Offset = TypeOf.offsetOf(Field))
    return Make.member(Record, identifierOf(Field), *Offset, T);
  return Make.unknown(TypeOf.pointerTo(T), {Record});
}

Node *Body::subscript(const ArraySubscriptExpr *E) {
  const Expr *Base = E->getBase();
  // A SIMD vector has no elements in the IR.
  if (!Base->getType()->isPointerType())
    return Make.unknown(TypeOf.pointerTo(E->getType()),
                        {argument(Base), value(E->getIdx())});
  Node *First = value(Base);
  return advance(First, value(E->getIdx()), E->getType());
}

Node *Body::base(Node *Derived, const CastExpr *Cast) {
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

Node *Body::text(const StringLiteral *Literal) {
  Node *Result =
      Make.make(NodeKind::String, TypeOf.pointerTo(Literal->getType()));
  Result->setSize(Literal->getByteLength() + Literal->getCharByteWidth());
  Result->Name = Literal->getBytes();
  return Result;
}

Node *Body::sizeOf(QualType T) {
  if (const VariableArrayType *Array = Context.getAsVariableArrayType(T)) {
    if (!Array->getSizeExpr())
      return Make.unknown(TypeOf.size());
    Node *Length = Make.adapt(value(Array->getSizeExpr()), TypeOf.size());
    return Make.binary(Operator::Multiply, Length,
                       sizeOf(Array->getElementType()));
  }
  const std::int64_t Bytes = T->isVoidType() ? 1 : TypeOf.sizeOf(T);
  if (Bytes == 0)
    return Make.unknown(TypeOf.size());
  Node *Result = Make.make(NodeKind::SizeOf, TypeOf.size());
  Result->setSize(Bytes);
  Result->Element = TypeOf.lower(T);
  return Result;
}

Node *Body::advance(Node *Pointer, Node *Index, QualType Element) {
  const std::int64_t Stride =
      Element->isVoidType() ? 1 : TypeOf.sizeOf(Element);
  Node *Result = Make.index(Pointer, Index, Stride);
  if (Stride == 0)
    Result->Operands.push_back(sizeOf(Element));
  return Result;
}

Node *Body::retreat(Node *Pointer, Node *Index, QualType Element) {
  return advance(Pointer, Make.negate(Make.adapt(Index, TypeOf.difference())),
                 Element);
}

Node *Body::distance(Node *First, Node *Last, QualType Element) {
  const ir::Type *Ty = TypeOf.difference();
  Node *Bytes = Make.binary(Operator::Subtract, Last, First);
  Bytes->Ty = Ty;
  // A plain number, so that the result does not look like a size in bytes.
  const std::int64_t Stride =
      Element->isVoidType() ? 1 : TypeOf.sizeOf(Element);
  if (Stride == 1)
    return Bytes;
  return Make.binary(Operator::Divide, Bytes,
                     Stride == 0 ? Make.adapt(sizeOf(Element), Ty)
                                 : Make.integer(Stride, Ty));
}

} // namespace mpitidy::frontend
