// Expressions that yield a scalar, or nothing.

#include "lib/frontend/clang/lowering/Body.h"
#include "lib/frontend/clang/lowering/LibraryModels.h"

#include "clang/AST/ExprConcepts.h"

using namespace clang;

namespace mpitidy::frontend {

using ir::Builtin;
using ir::Node;
using ir::NodeKind;

const Expr *unwrapped(const Expr *E) {
  if (const auto *Full = dyn_cast<FullExpr>(E))
    return Full->getSubExpr();
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(E))
    return Bound->getSubExpr();
  if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(E))
    return Argument->getExpr();
  if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(E))
    return Member->getExpr();
  if (const auto *Parameter = dyn_cast<SubstNonTypeTemplateParmExpr>(E))
    return Parameter->getReplacement();
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(E))
    return Rewritten->getSemanticForm();
  if (const auto *Pack = dyn_cast<PackIndexingExpr>(E))
    return Pack->getSelectedExpr();
  if (const auto *List = dyn_cast<InitListExpr>(E);
      List && List->isSemanticForm() && List->isTransparent())
    return List->getInit(0);
  if (const auto *Parens = dyn_cast<ParenExpr>(E))
    return Parens->getSubExpr();
  // This sees through `_Generic` and `__extension__`.
  const Expr *Bare = E->IgnoreParens();
  return Bare == E ? nullptr : Bare;
}

const Expr *temporaryValue(const Expr *E) {
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E))
    return Temporary->getSubExpr();
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(E);
      Cast && Cast->getCastKind() == CK_NoOp)
    return temporaryValue(Cast->getSubExpr());
  const Expr *Inner = unwrapped(E);
  return Inner ? temporaryValue(Inner) : nullptr;
}

/// What is inside `E`, if `E` is the parentheses in which a macro's body puts
/// one of its parameters.
static const Expr *macroArgumentIn(const Expr *E,
                                   const SourceManager &Sources) {
  const auto *Parens = dyn_cast<ParenExpr>(E->IgnoreImpCasts());
  if (!Parens || !Parens->getLParen().isMacroID())
    return nullptr;
  // A macro may be used in the argument of another.
  const Expr *Inner = Parens->getSubExpr();
  SourceLocation Open = Parens->getLParen();
  SourceLocation Begin = Inner->getBeginLoc();
  SourceLocation End = Inner->getEndLoc();
  SourceLocation First;
  SourceLocation Last;
  while (Sources.isMacroArgExpansion(Begin, &First) &&
         Sources.isMacroArgExpansion(End, &Last) && First == Last) {
    if (!Sources.isMacroArgExpansion(Open))
      return Inner;
    Open = Sources.getImmediateSpellingLoc(Open);
    Begin = Sources.getImmediateSpellingLoc(Begin);
    End = Sources.getImmediateSpellingLoc(End);
  }
  return nullptr;
}

llvm::SaveAndRestore<ir::Range> Body::at(const Stmt *S) {
  // The argument can be read and edited; the macro's body cannot.
  if (const auto *E = dyn_cast<Expr>(S))
    if (const Expr *Inner = macroArgumentIn(E, Context.getSourceManager()))
      return at(Inner);
  const ir::Range Where = rangeOf(S);
  return {Make.Here, Where ? Where : Make.Here};
}

Node *Body::value(const Expr *E) {
  const auto Here = at(E);
  if (isBroken(E))
    return opaque(E);
  const QualType T = E->getType();
  if (const Saved Known = PinnedValues.lookup(E))
    return Known();
  if (const Saved Known = Pinned.lookup(E); Known && isScalar(T))
    return E->isGLValue() ? Make.load(Known(), TypeOf.lower(T)) : Known();
  if (T->isVoidType())
    return effect(E);
  if (T->isFunctionType())
    return address(E);
  if (T->isArrayType())
    return Make.convert(address(E),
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
  // A default stands where it is written, and braces are not part of a value.
  if (!isa<CXXDefaultArgExpr, CXXDefaultInitExpr, InitListExpr, FullExpr>(E))
    Result->Where = Make.Here;
  return Result;
}

Node *Body::mpiConstant(const Expr *E) {
  const mpi::Constant *Constant = nullptr;
  const auto *Cast = dyn_cast<ImplicitCastExpr>(E);
  if (const auto *Parameter = dyn_cast<SubstNonTypeTemplateParmExpr>(E)) {
    const auto *Declared = dyn_cast<ValueDecl>(Parameter->getParameter());
    Expr::EvalResult Number;
    if (Declared && !E->isValueDependent() &&
        TypeOf.lower(Declared->getType())->is(ir::TypeKind::Handle) &&
        E->EvaluateAsInt(Number, Context))
      Constant = Whole.Names.handleWithValue(Number.Val.getInt().getExtValue());
  } else if (Cast && (Cast->getCastKind() == CK_FunctionToPointerDecay ||
                      Cast->getCastKind() == CK_ArrayToPointerDecay)) {
    Constant = Whole.Names.constantAt(Cast->getSubExpr());
  } else if (E->IgnoreImplicit() == E) {
    Constant = Whole.Names.constantAt(E);
  }
  if (!Constant)
    return nullptr;
  Node *Result = Make.make(NodeKind::MpiConstant, TypeOf.lower(E->getType()));
  Result->Name = Constant->Name;
  Result->setNumber(Whole.Names.valueOf(*Constant, E));
  return spelled(Result);
}

Node *Body::folded(const Expr *E) {
  Expr::EvalResult Result;
  if (E->isValueDependent() || !E->EvaluateAsInt(Result, Context))
    return nullptr;
  const llvm::APSInt &Number = Result.Val.getInt();
  const ir::Type *Ty = TypeOf.lower(E->getType());
  if (Number.getBitWidth() > 64 && !Number.isRepresentableByInt64())
    return Make.unknown(Ty);
  return Make.integer(Number.extOrTrunc(64).getSExtValue(), Ty);
}

Node *Body::read(const Expr *E) {
  const QualType T = E->getType();
  const ir::Type *Ty = TypeOf.lower(T);
  if (const Expr *Value = temporaryValue(E))
    return value(Value);
  if (const Expr *Changed = modifiedBy(E))
    return modify(E, address(Changed));
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E))
    return choose(Choice, Ty, [&](const Expr *Arm) { return value(Arm); });
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(E);
      Cast && Cast->getCastKind() == CK_NoOp)
    return value(Cast->getSubExpr());
  if (const auto *Call = dyn_cast<CallExpr>(E))
    if (Node *Extremum = library::extremum(*this, Call))
      return Extremum;
  if (const auto *Name = dyn_cast<DeclRefExpr>(E);
      Name && isInStd(Name->getDecl()))
    if (Node *Constant = folded(E))
      return Constant;
  if (T.isVolatileQualified() || T->isAtomicType() || E->refersToBitField())
    return Make.unknown(Ty, {Make.convert(address(E), TypeOf.boolean())});
  return Make.load(address(E), Ty);
}

Node *Body::compute(const Expr *E) {
  const QualType T = E->getType();
  const ir::Type *Ty = TypeOf.lower(T);
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return conversion(Cast);
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return unary(Unary);
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return binary(Binary);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return call(Call, {});
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E))
    return choose(Choice, Ty, [&](const Expr *Arm) { return value(Arm); });
  if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(E))
    return measure(Size);
  if (const auto *New = dyn_cast<CXXNewExpr>(E))
    return allocate(New);
  if (const auto *Block = dyn_cast<StmtExpr>(E))
    return statementValue(Block, {});
  if (const auto *Label = dyn_cast<AddrLabelExpr>(E))
    return labelAddress(Label->getLabel());
  if (isa<ArrayInitIndexExpr>(E) && LoopIndex)
    return LoopIndex();
  if (isa<CXXThisExpr>(E))
    return This ? This() : Make.unknown(Ty);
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
  // These run nothing, and only an instantiation has their value.
  if (E->isValueDependent() &&
      isa<DeclRefExpr, SizeOfPackExpr, TypeTraitExpr, CXXNoexceptExpr,
          ConceptSpecializationExpr, RequiresExpr>(E))
    return Make.unknown(Ty);
  if (isa<FloatingLiteral, OffsetOfExpr, SourceLocExpr, VAArgExpr>(E))
    return Make.unknown(Ty);
  return opaque(E);
}

Node *Body::conversion(const CastExpr *Cast) {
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
    return Make.convert(address(From), Ty);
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
    return base(value(From), Cast);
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

Node *Body::measure(const UnaryExprOrTypeTraitExpr *E) {
  if (E->getKind() != UETT_SizeOf) {
    Node *Constant = folded(E);
    return Constant ? Constant : Make.unknown(TypeOf.size());
  }
  Node *Size = sizeOf(E->getTypeOfArgument().getNonReferenceType());
  if (E->isArgumentType() || !Size->is(NodeKind::SizeOf))
    return Size;
  // One pair at a time, since a constant has parentheses of its own.
  const Expr *Measured = E->getArgumentExpr();
  while (isa<ParenExpr>(Measured) && !Whole.Names.constantAt(Measured))
    Measured = cast<ParenExpr>(Measured)->getSubExpr();
  const auto Here = at(Measured);
  if (const Node *Constant = mpiConstant(Measured))
    Size->Operands.push_back(Constant);
  return Size;
}

Node *Body::choose(const AbstractConditionalOperator *E, const ir::Type *Ty,
                   llvm::function_ref<Node *(const Expr *)> Arm) {
  Steps Before;
  if (const auto *Short = dyn_cast<BinaryConditionalOperator>(E))
    Pinned[Short->getOpaqueValue()] =
        Make.save(argument(Short->getCommon()), Before);
  Steps Parts{value(E->getCond())};
  for (const Expr *Side : {E->getTrueExpr(), E->getFalseExpr()})
    Parts.push_back(conditionally([&] {
      return Side->getType()->isVoidType() ? effect(Side) : Arm(Side);
    }));
  return Make.then(Before, spelled(Make.make(NodeKind::If, Ty, Parts)));
}

Node *Body::effect(const Expr *E) {
  const auto Here = at(E);
  if (isBroken(E))
    return opaque(E);
  if (const Expr *Inner = unwrapped(E))
    return effect(Inner);
  if (const Expr *Changed = modifiedBy(E))
    return modify(E, address(Changed));
  if (const auto *Cast = dyn_cast<CastExpr>(E);
      Cast &&
      llvm::is_contained({CK_ToVoid, CK_LValueToRValue}, Cast->getCastKind()))
    return effect(Cast->getSubExpr());
  if (const auto *Comma = dyn_cast<BinaryOperator>(E);
      Comma && Comma->isCommaOp())
    return Make.block({effect(Comma->getLHS()), effect(Comma->getRHS())});
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E))
    return choose(Choice, TypeOf.nothing(),
                  [&](const Expr *Arm) { return effect(Arm); });
  if (!E->getType()->isVoidType() || E->isGLValue())
    return argument(E);

  if (const auto *Call = dyn_cast<CallExpr>(E))
    return call(Call, {});
  if (const auto *Block = dyn_cast<StmtExpr>(E))
    return statementValue(Block, {});
  if (isa<CXXThrowExpr>(E))
    return spelled(Make.builtin(Builtin::Abort, {}));
  if (const auto *Delete = dyn_cast<CXXDeleteExpr>(E))
    return release(value(Delete->getArgument()), Delete->getDestroyedType(),
                   Delete->isArrayForm());
  return isa<CXXScalarValueInitExpr>(E) ? Make.block({}) : opaque(E);
}

Node *Body::argument(const Expr *E) {
  if (isBroken(E) || (E->isPRValue() &&
                      (isScalar(E->getType()) || E->getType()->isVoidType())))
    return value(E);
  return address(E);
}

const ir::Type *Body::resultType(const Expr *E) {
  const QualType T = E->getType();
  if (E->isGLValue())
    return TypeOf.pointerTo(T);
  return !T.isNull() && isScalar(T) ? TypeOf.lower(T) : TypeOf.nothing();
}

// A default argument is lowered at each call, so an old result must go.
void Body::pin(const Expr *E, Steps &Before) {
  Pinned.erase(E);
  const Saved Result = Make.save(argument(E), Before);
  Pinned[E] = Result;
}

void Body::pinValue(const Expr *E, Steps &Before) {
  PinnedValues.erase(E);
  const Saved Result = Make.save(value(E), Before);
  PinnedValues[E] = Result;
}

} // namespace mpitidy::frontend
