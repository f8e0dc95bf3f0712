#include "lib/frontend/clang/lowering/Values.h"

#include "lib/frontend/clang/ast/Expressions.h"
#include "lib/frontend/clang/lowering/Calls.h"
#include "lib/frontend/clang/lowering/Initializers.h"
#include "lib/frontend/clang/lowering/Jumps.h"
#include "lib/frontend/clang/lowering/LibraryModels.h"
#include "lib/frontend/clang/lowering/Memory.h"
#include "lib/frontend/clang/lowering/Objects.h"
#include "lib/frontend/clang/lowering/Places.h"
#include "lib/frontend/clang/lowering/Recovery.h"
#include "lib/frontend/clang/lowering/Scopes.h"
#include "lib/frontend/clang/lowering/Statements.h"
#include "lib/frontend/clang/lowering/Variables.h"

#include "clang/AST/ExprConcepts.h"

using namespace clang;

namespace mpitidy::frontend {

using ir::Builtin;
using ir::Node;
using ir::NodeKind;

Node *ValueLowering::value(const Expr *E) {
  const auto Here = Code.at(E);
  if (Code.Recovery.isBroken(E))
    return Code.Recovery.opaque(E);
  const QualType T = E->getType();
  if (const Saved Known = PinnedValues.lookup(E))
    return Known();
  if (const Saved Known = Pinned.lookup(E); Known && isScalar(T))
    return E->isGLValue() ? Make.load(Known(), TypeOf.lower(T)) : Known();
  if (T->isVoidType())
    return effect(E);
  if (T->isFunctionType())
    return Code.Places.address(E);
  if (T->isArrayType())
    return Make.convert(Code.Places.address(E),
                        TypeOf.lower(Context.getArrayDecayedType(T)));
  if (!isScalar(T))
    return Make.unknown(TypeOf.integer(), {effect(E)});

  Node *Result = mpiConstant(E);
  if (const Expr *Inner = Result ? nullptr : unwrapped(E)) {
    Result = value(Inner);
  } else {
    if (!Result)
      Result = E->isGLValue() ? read(E) : compute(E);
    if (!isa<ImplicitCastExpr, ImplicitValueInitExpr, MaterializeTemporaryExpr,
             CXXConstructExpr, InitListExpr>(E))
      spelled(Result);
  }
  // A default argument stands where it is declared, and braces are not part of
  // a value.
  if (!isa<CXXDefaultArgExpr, CXXDefaultInitExpr, InitListExpr, FullExpr>(E))
    Result->Where = Make.Here;
  return Result;
}

Node *ValueLowering::mpiConstant(const Expr *E) {
  const mpi::Constant *Constant = nullptr;
  const auto *Cast = dyn_cast<ImplicitCastExpr>(E);
  if (const auto *Parameter = dyn_cast<SubstNonTypeTemplateParmExpr>(E)) {
    const auto *Declared = dyn_cast<ValueDecl>(Parameter->getParameter());
    Expr::EvalResult Number;
    if (Declared && !E->isValueDependent() &&
        TypeOf.lower(Declared->getType())->is(ir::TypeKind::Handle) &&
        E->EvaluateAsInt(Number, Context))
      Constant =
          TheUnit.Names.handleWithValue(Number.Val.getInt().getExtValue());
  } else if (Cast && (Cast->getCastKind() == CK_FunctionToPointerDecay ||
                      Cast->getCastKind() == CK_ArrayToPointerDecay)) {
    Constant = TheUnit.Names.constantAt(Cast->getSubExpr());
  } else if (E->IgnoreImplicit() == E) {
    Constant = TheUnit.Names.constantAt(E);
  }
  if (!Constant)
    return nullptr;
  Node *Result = Make.make(NodeKind::MpiConstant, TypeOf.lower(E->getType()));
  Result->Name = Constant->Name;
  Result->setNumber(TheUnit.Names.valueOf(*Constant, E));
  return spelled(Result);
}

Node *ValueLowering::folded(const Expr *E) {
  Expr::EvalResult Result;
  if (E->isValueDependent() || !E->EvaluateAsInt(Result, Context))
    return nullptr;
  const llvm::APSInt &Number = Result.Val.getInt();
  const ir::Type *Ty = TypeOf.lower(E->getType());
  if (Number.getBitWidth() > 64 && !Number.isRepresentableByInt64())
    return Make.unknown(Ty);
  return Make.integer(Number.extOrTrunc(64).getSExtValue(), Ty);
}

Node *ValueLowering::read(const Expr *E) {
  const QualType T = E->getType();
  const ir::Type *Ty = TypeOf.lower(T);
  if (const Expr *Value = temporaryValue(E))
    return value(Value);
  if (const Expr *Changed = modifiedBy(E))
    return Code.Operators.modify(E, Code.Places.address(Changed));
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E))
    return conditional(Choice, Ty, [&](const Expr *Arm) { return value(Arm); });
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(E);
      Cast && Cast->getCastKind() == CK_NoOp)
    return value(Cast->getSubExpr());
  if (const auto *Call = dyn_cast<CallExpr>(E))
    for (const auto Model : {library::extremum, library::dataHandle})
      if (Node *Value = Model(Code, Call))
        return Value;
  if (const auto *Name = dyn_cast<DeclRefExpr>(E);
      Name &&
      (isInStd(Name->getDecl()) || libraryOf(Name->getDecl()) != Library::None))
    if (Node *Constant = folded(E))
      return Constant;
  if (T.isVolatileQualified() || T->isAtomicType() || E->refersToBitField())
    return Make.unknown(
        Ty, {Make.convert(Code.Places.address(E), TypeOf.boolean())});
  return Make.load(Code.Places.address(E), Ty);
}

Node *ValueLowering::compute(const Expr *E) {
  const QualType T = E->getType();
  const ir::Type *Ty = TypeOf.lower(T);
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return conversion(Cast);
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return Code.Operators.unary(Unary);
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return Code.Operators.binary(Binary);
  if (Node *Coordinate = library::readCoordinate(Code, E))
    return Coordinate;
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return Code.Calls.call(Call, {});
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E))
    return conditional(Choice, Ty, [&](const Expr *Arm) { return value(Arm); });
  if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(E))
    return sizeOrAlignment(Size);
  if (const auto *New = dyn_cast<CXXNewExpr>(E))
    return Code.Objects.lowerNew(New);
  if (const auto *Block = dyn_cast<StmtExpr>(E))
    return Code.Statements.statementExpression(Block, {});
  if (const auto *Label = dyn_cast<AddrLabelExpr>(E))
    return Code.Jumps.labelAddress(Label->getLabel());
  if (const Saved Index = Code.Initializers.loopIndex();
      Index && isa<ArrayInitIndexExpr>(E))
    return Index();
  if (isa<CXXThisExpr>(E))
    return Code.Variables.This ? Code.Variables.This() : Make.unknown(Ty);
  if (isa<CXXNullPtrLiteralExpr, GNUNullExpr, ImplicitValueInitExpr,
          CXXScalarValueInitExpr>(E))
    return Make.zero(Ty);
  if (const auto *List = dyn_cast<InitListExpr>(E))
    return List->getNumInits() == 0 ? Make.zero(Ty) : value(List->getInit(0));
  if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(E))
    return value(Literal->getInitializer());
  if (const auto *Iterator = dyn_cast<CXXConstructExpr>(E))
    return Iterator->getNumArgs() == 0 ? Make.zero(Ty)
                                       : value(Iterator->getArg(0));
  if (const auto *Member = dyn_cast<MemberExpr>(E);
      Member && isa<FieldDecl>(Member->getMemberDecl()))
    return read(E);
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(Name->getDecl());
        Enumerator && Enumerator->getInitExpr())
      if (Node *Constant =
              mpiConstant(Enumerator->getInitExpr()->IgnoreImplicit()))
        return Constant;
  if (Node *Constant = folded(E))
    return Constant;
  // These expressions run no code, and have a value only in an instantiation.
  if (E->isValueDependent() &&
      isa<DeclRefExpr, SizeOfPackExpr, TypeTraitExpr, CXXNoexceptExpr,
          ConceptSpecializationExpr, RequiresExpr>(E))
    return Make.unknown(Ty);
  if (isa<FloatingLiteral, OffsetOfExpr, SourceLocExpr, VAArgExpr>(E))
    return Make.unknown(Ty);
  return Code.Recovery.opaque(E);
}

Node *ValueLowering::conversion(const CastExpr *Cast) {
  const Expr *From = Cast->getSubExpr();
  const ir::Type *Ty = TypeOf.lower(Cast->getType());
  switch (Cast->getCastKind()) {
  case CK_LValueToRValue:
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr:
  case CK_UserDefinedConversion:
  case CK_ConstructorConversion:
  case CK_AtomicToNonAtomic:
  case CK_NonAtomicToAtomic:
    return value(From);
  case CK_ArrayToPointerDecay:
    return Make.convert(Code.Places.address(From), Ty);
  case CK_NullToPointer: {
    if (From->HasSideEffects(Context))
      return Make.sequence({effect(From), Make.zero(Ty)});
    // `MPI_BOTTOM` and its like may be null, and keep their names.
    Node *Null = value(From);
    return Null->unconverted().is(NodeKind::MpiConstant)
               ? Make.convert(Null, Ty)
               : spelled(Make.zero(Ty));
  }
  case CK_IntegralToBoolean:
  case CK_PointerToBoolean:
  case CK_FloatingToBoolean:
    return Make.adapt(value(From), TypeOf.boolean());
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
    return Code.Places.baseClass(value(From), Cast);
  case CK_NoOp:
  case CK_BitCast:
  case CK_IntegralCast:
  case CK_IntegralToPointer:
  case CK_PointerToIntegral:
  case CK_IntegralToFloating:
  case CK_FloatingToIntegral:
  case CK_FloatingCast: {
    Node *Value = value(From);
    if (Ty->is(ir::TypeKind::Handle) && Value->Ty->is(ir::TypeKind::Pointer) &&
        Value->is(NodeKind::Integer))
      return spelled(Make.integer(Value->number(), Ty));
    return Make.convert(Value, Ty);
  }
  default:
    return Make.unknown(Ty, {argument(From)});
  }
}

Node *ValueLowering::sizeOrAlignment(const UnaryExprOrTypeTraitExpr *E) {
  if (E->getKind() != UETT_SizeOf) {
    Node *Constant = folded(E);
    return Constant ? Constant : Make.unknown(TypeOf.size());
  }
  Node *Size = Code.Memory.sizeOf(E->getTypeOfArgument().getNonReferenceType());
  if (E->isArgumentType() || !Size->is(NodeKind::SizeOf))
    return Size;
  // Parentheses are removed one pair at a time, since an MPI constant has its
  // own.
  const Expr *Measured = E->getArgumentExpr();
  while (isa<ParenExpr>(Measured) && !TheUnit.Names.constantAt(Measured))
    Measured = cast<ParenExpr>(Measured)->getSubExpr();
  const auto Here = Code.at(Measured);
  if (const Node *Constant = mpiConstant(Measured))
    Size->Operands.push_back(Constant);
  return Size;
}

Node *ValueLowering::conditional(const AbstractConditionalOperator *E,
                                 const ir::Type *Ty,
                                 llvm::function_ref<Node *(const Expr *)> Arm) {
  Steps Before;
  if (const auto *Short = dyn_cast<BinaryConditionalOperator>(E))
    Pinned[Short->getOpaqueValue()] =
        Make.save(argument(Short->getCommon()), Before);
  Steps Parts{value(E->getCond())};
  for (const Expr *Side : {E->getTrueExpr(), E->getFalseExpr()})
    Parts.push_back(Code.Temporaries.conditionally([&] {
      return Side->getType()->isVoidType() ? effect(Side) : Arm(Side);
    }));
  return Make.then(Before, spelled(Make.make(NodeKind::If, Ty, Parts)));
}

Node *ValueLowering::effect(const Expr *E) {
  const auto Here = Code.at(E);
  if (Code.Recovery.isBroken(E))
    return Code.Recovery.opaque(E);
  if (const Expr *Inner = unwrapped(E))
    return effect(Inner);
  if (const Expr *Changed = modifiedBy(E))
    return Code.Operators.modify(E, Code.Places.address(Changed));
  if (const auto *Cast = dyn_cast<CastExpr>(E);
      Cast &&
      llvm::is_contained({CK_ToVoid, CK_LValueToRValue}, Cast->getCastKind()))
    return effect(Cast->getSubExpr());
  if (const auto *Comma = dyn_cast<BinaryOperator>(E);
      Comma && Comma->isCommaOp())
    return Make.block({effect(Comma->getLHS()), effect(Comma->getRHS())});
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E))
    return conditional(Choice, TypeOf.nothing(),
                       [&](const Expr *Arm) { return effect(Arm); });
  if (!E->getType()->isVoidType() || E->isGLValue())
    return argument(E);

  if (const auto *Call = dyn_cast<CallExpr>(E))
    return Code.Calls.call(Call, {});
  if (const auto *Block = dyn_cast<StmtExpr>(E))
    return Code.Statements.statementExpression(Block, {});
  if (isa<CXXThrowExpr>(E))
    return spelled(Make.builtin(Builtin::Abort, {}));
  if (const auto *Delete = dyn_cast<CXXDeleteExpr>(E))
    return Code.Objects.lowerDelete(value(Delete->getArgument()),
                                    Delete->getDestroyedType(),
                                    Delete->isArrayForm());
  return isa<CXXScalarValueInitExpr>(E) ? Make.block({})
                                        : Code.Recovery.opaque(E);
}

Node *ValueLowering::argument(const Expr *E) {
  if (Code.Recovery.isBroken(E) ||
      (E->isPRValue() &&
       (isScalar(E->getType()) || E->getType()->isVoidType())))
    return value(E);
  return Code.Places.address(E);
}

const ir::Type *ValueLowering::resultType(const Expr *E) {
  const QualType T = E->getType();
  if (E->isGLValue())
    return TypeOf.pointerTo(T);
  return !T.isNull() && isScalar(T) ? TypeOf.lower(T) : TypeOf.nothing();
}

// A default argument is lowered at each call, so an old result must go.
void ValueLowering::pin(const Expr *E, Steps &Before) {
  Pinned.erase(E);
  const Saved Result = Make.save(argument(E), Before);
  Pinned[E] = Result;
}

void ValueLowering::pinValue(const Expr *E, Steps &Before) {
  PinnedValues.erase(E);
  const Saved Result = Make.save(value(E), Before);
  PinnedValues[E] = Result;
}

} // namespace mpitidy::frontend
