// Gives objects their first values, making aggregates in place.

#include "lib/frontend/clang/lowering/Body.h"
#include "lib/frontend/clang/lowering/LibraryModels.h"

using namespace clang;

namespace mpitidy::frontend {

using ir::Builtin;
using ir::Node;
using ir::Operator;

/// Beyond this, a table is data and not an argument array.
constexpr std::size_t MostStores = 256;

static std::size_t countScalars(const Expr *Init) {
  const auto *List = dyn_cast_or_null<InitListExpr>(Init);
  if (!List)
    return 1;
  std::size_t Count = 0;
  for (const Expr *Part : List->inits())
    Count += countScalars(Part);
  return Count;
}

/// Whether the source left `Init` out, so that it is all zeros.
static bool isOmitted(const Expr *Init) {
  if (const auto *List = dyn_cast_or_null<InitListExpr>(Init))
    return llvm::all_of(List->inits(), isOmitted) &&
           isOmitted(List->getArrayFiller());
  return !Init || isa<ImplicitValueInitExpr>(Init);
}

Node *Body::initialize(Saved Place, QualType T, const Expr *Init) {
  // In a template, nothing has converted the value to such a type.
  if (T->isDependentType() || T->isUndeducedType())
    return handOver(Init, Place);
  if (isScalar(T)) {
    Node *Value = T->isReferenceType() ? address(Init) : value(Init);
    if (isBroken(Init) && Value->Ty->Kind != TypeOf.lower(T)->Kind)
      Value = Make.unknown(TypeOf.lower(T), {Value});
    return spelled(Make.store(Place(), Value, TypeOf.lower(T)));
  }
  const auto Here = at(Init);
  return build(Place, T, Init);
}

Node *Body::build(Saved Place, QualType T, const Expr *Init) {
  if (isBroken(Init))
    return Make.block({makeUnknown(Place, T), opaque(Init)});
  if (Pinned.contains(Init))
    return copyBytes(Place(), address(Init), T);
  if (const Expr *Inner = unwrapped(Init))
    return initialize(Place, T, Inner);
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(Init))
    return construct(Place, T, Construct);
  if (const auto *List = dyn_cast<InitListExpr>(Init))
    return buildFromList(Place, T, List);
  if (const auto *List = dyn_cast<CXXParenListInitExpr>(Init);
      List && !T->isArrayType())
    return buildRecord(Place, T, List->getInitExprs(),
                       List->getInitializedFieldInUnion());
  if (const auto *Literal = dyn_cast<StringLiteral>(Init)) {
    Node *Text = text(Literal);
    const std::int64_t Size = TypeOf.sizeOf(T);
    Node *Copy =
        Make.builtin(Builtin::Copy, Text->Ty,
                     {Place(), Text, Make.size(std::min(Size, Text->size()))});
    return Size > Text->size() ? Make.block({clear(Place(), sizeOf(T)), Copy})
                               : Copy;
  }
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(Init))
    return clear(Place(), sizeOf(T));
  if (Init->isGLValue() || isa<MemberExpr>(Init))
    return copyBytes(Place(), address(Init), T);
  if (const auto *Call = dyn_cast<CallExpr>(Init))
    return call(Call, Place);
  if (const auto *Lambda = dyn_cast<LambdaExpr>(Init))
    return buildClosure(Place, Lambda);
  if (const auto *Loop = dyn_cast<ArrayInitLoopExpr>(Init))
    return buildByLoop(Place, Loop);
  if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(Init))
    return initialize(Place, T, Literal->getInitializer());
  if (const auto *Block = dyn_cast<StmtExpr>(Init))
    return statementValue(Block, Place);
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(Init))
    return choose(Choice, TypeOf.nothing(),
                  [&](const Expr *Arm) { return initialize(Place, T, Arm); });
  if (const auto *List = dyn_cast<CXXStdInitializerListExpr>(Init))
    return library::constructView(*this, Place, T, List->getSubExpr());
  if (const auto *Cast = dyn_cast<CastExpr>(Init);
      Cast &&
      llvm::is_contained({CK_NoOp, CK_LValueToRValue, CK_ConstructorConversion,
                          CK_UserDefinedConversion},
                         Cast->getCastKind()))
    return initialize(Place, T, Cast->getSubExpr());
  if (const Expr *Changed = modifiedBy(Init)) {
    Steps All;
    const Saved Object = Make.save(address(Changed), All);
    All.push_back(modify(Init, Object()));
    return Make.then(All, copyBytes(Place(), Object(), T));
  }
  if (const auto *Comma = dyn_cast<BinaryOperator>(Init);
      Comma && Comma->isCommaOp())
    return Make.block(
        {effect(Comma->getLHS()), initialize(Place, T, Comma->getRHS())});
  if (!isa<BinaryOperator, UnaryOperator, CastExpr, ImaginaryLiteral,
           VAArgExpr>(Init))
    return opaque(Init, Place);

  // Arithmetic on complex numbers and SIMD vectors.
  Steps All;
  for (const Stmt *Operand : Init->children())
    All.push_back(effect(cast<Expr>(Operand)));
  return Make.then(All, forget(Place(), T));
}

Node *Body::buildFromList(Saved Place, QualType T, const InitListExpr *List) {
  if (countScalars(List) > MostStores && !List->HasSideEffects(Context))
    return forget(Place(), T);
  if (List->isStringLiteralInit())
    return initialize(Place, T, List->getInit(0));
  if (const ConstantArrayType *Array = Context.getAsConstantArrayType(T)) {
    const QualType Element = Array->getElementType();
    return initializeElements(
        Make.fixed(Make.convert(Place(), TypeOf.pointerTo(Element))), Element,
        List, Make.fixed(Make.size(Array->getSExtSize())));
  }
  if (classify(T) == StdClass::Array && List->getNumInits() == 1)
    return initialize(Place, List->getInit(0)->getType(), List->getInit(0));
  if (!laidOutRecord(T))
    return opaque(List, Place);
  return buildRecord(Place, T, List->inits(),
                     List->getInitializedFieldInUnion());
}

Node *Body::initializeElements(Saved First, QualType Element,
                               const InitListExpr *List, Saved Count) {
  Steps All;
  const Expr *Filler = List->getArrayFiller();
  if ((Filler && isOmitted(Filler)) || List->getNumInits() == 0 ||
      llvm::any_of(List->inits(), isOmitted))
    All.push_back(clear(
        First(), Make.binary(Operator::Multiply, Count(), sizeOf(Element))));
  for (const auto [Index, Init] : llvm::enumerate(List->inits())) {
    if (isOmitted(Init))
      continue;
    const auto Here = at(Init);
    Node *Position = Make.size(static_cast<std::int64_t>(Index));
    All.push_back(initialize(Make.fixed(advance(First(), Position, Element)),
                             Element, Init));
  }
  if (!isOmitted(Filler))
    All.push_back(
        Make.repeat(Make.size(List->getNumInits()), Count(), [&](Saved Index) {
          return fullExpression([&] {
            return initialize(Make.fixed(advance(First(), Index(), Element)),
                              Element, Filler);
          });
        }));
  return Make.block(All);
}

Node *Body::buildRecord(Saved Place, QualType T, Arguments Parts,
                        const FieldDecl *Active) {
  const RecordDecl *Record = laidOutRecord(T);
  if (!Record)
    return forget(Place(), T);
  Steps All;
  if (Record->isUnion() || llvm::any_of(Parts, isOmitted))
    All.push_back(clear(Place(), sizeOf(T)));
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record)) {
    for (const CXXBaseSpecifier &Base : Class->bases()) {
      const Expr *Init = Parts.empty() ? nullptr : Parts.consume_front();
      const auto Offset = TypeOf.offsetOf(Base, T);
      if (Offset && !isOmitted(Init))
        All.push_back(initialize(
            Make.fixed(Make.member(Place(), "", *Offset, Base.getType())),
            Base.getType(), Init));
    }
  }
  for (const FieldDecl *Field : Record->fields()) {
    if (Parts.empty() || Field->isUnnamedBitField() ||
        (Record->isUnion() && Field != Active))
      continue;
    if (const Expr *Init = Parts.consume_front(); !isOmitted(Init)) {
      const auto Here = at(Init);
      All.push_back(initializeField(Place, Field, Init));
    }
  }
  return Make.block(All);
}

Node *Body::initializeField(Saved Record, const FieldDecl *Field,
                            const Expr *Init) {
  if (Field->isBitField())
    return effect(Init);
  // A default member initialiser speaks of the object that is being made.
  const bool IsDefault = isa<CXXDefaultInitExpr>(Init) &&
                         !(isa_and_nonnull<CXXConstructorDecl>(Source) &&
                           Field->getParent()->isAnonymousStructOrUnion());
  const llvm::SaveAndRestore Outer(This, IsDefault ? Record : This);
  return initialize(Make.fixed(field(Record(), Field)), Field->getType(), Init);
}

Node *Body::buildClosure(Saved Place, const LambdaExpr *Lambda) {
  Steps All;
  for (const auto [Field, Init] :
       llvm::zip(Lambda->getLambdaClass()->fields(), Lambda->capture_inits()))
    if (Init)
      All.push_back(initializeField(Place, Field, Init));
  return Make.block(All);
}

Node *Body::buildByLoop(Saved Place, const ArrayInitLoopExpr *Loop) {
  const QualType T = Loop->getType();
  const OpaqueValueExpr *Original = Loop->getCommonExpr();
  Node *From = address(Original->getSourceExpr());
  if (isPlainData(T, Context))
    return copyBytes(Place(), From, T);
  Steps All;
  Pinned[Original] = Make.save(From, All);
  const QualType Element = elementOf(T);
  return Make.then(
      All, Make.repeat(
               Make.size(0), Make.size(Loop->getArraySize().getSExtValue()),
               [&](Saved Index) {
                 const llvm::SaveAndRestore Outer(LoopIndex, Index);
                 Node *First = Make.convert(Place(), TypeOf.pointerTo(Element));
                 return initialize(Make.fixed(advance(First, Index(), Element)),
                                   Element, Loop->getSubExpr());
               }));
}

Node *Body::storeConstant(Saved Place, QualType T, const APValue &Value) {
  const ir::Type *Ty = TypeOf.lower(T);
  if (Value.isInt() && Value.getInt().getBitWidth() <= 64 &&
      !Ty->is(ir::TypeKind::Handle))
    return Make.store(
        Place(), Make.integer(Value.getInt().extOrTrunc(64).getSExtValue(), Ty),
        Ty);
  Steps All;
  const RecordDecl *Record = laidOutRecord(T);
  if (Value.isStruct() && Value.getStructNumBases() == 0 && Record &&
      (classify(T) == StdClass::None || classify(T) == StdClass::Array)) {
    for (const FieldDecl *Field : Record->fields())
      if (!Field->isBitField())
        All.push_back(
            storeConstant(Make.fixed(field(Place(), Field)), Field->getType(),
                          Value.getStructField(Field->getFieldIndex())));
  } else if (Value.isArray() && Value.getArraySize() <= MostStores) {
    const QualType Element = elementOf(T);
    for (unsigned I = 0; I < Value.getArraySize(); ++I)
      All.push_back(storeConstant(
          Make.fixed(advance(Make.convert(Place(), TypeOf.pointerTo(Element)),
                             Make.size(I), Element)),
          Element,
          I < Value.getArrayInitializedElts() ? Value.getArrayInitializedElt(I)
                                              : Value.getArrayFiller()));
  } else {
    return makeUnknown(Place, T);
  }
  return Make.block(All);
}

Node *Body::clear(Node *Place, Node *Bytes) {
  return Make.builtin(Builtin::SetBytes, Place->Ty,
                      {Place, Make.zero(TypeOf.integer()), Bytes});
}

Node *Body::copyBytes(Node *To, Node *From, QualType T) {
  // What follows a base class may lie in its padding, or on it if it is empty.
  std::int64_t Bytes = TypeOf.sizeOf(T);
  if (const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
      Class && Bytes > 0) {
    if (Class->isEmpty())
      return Make.sequence({From, To});
    Bytes = Context.getTypeInfoDataSizeInChars(T).Width.getQuantity();
  }
  return Make.builtin(Builtin::Copy, To->Ty,
                      {To, From, Bytes > 0 ? Make.size(Bytes) : sizeOf(T)});
}

Node *Body::forget(Node *Place, QualType T) {
  if (isScalar(T))
    return Make.store(Place, Make.unknown(TypeOf.lower(T)), TypeOf.lower(T));
  if (isList(T))
    return library::listOperation(*this, Builtin::ListForget, T, {Place});
  return Make.builtin(Builtin::Overwrite, {Place});
}

Node *Body::makeUnknown(Saved Place, QualType T) {
  if (!isList(T))
    return forget(Place(), T);
  return Make.block(
      {library::listOperation(*this, Builtin::ListCreate, T, {Place()}),
       forget(Place(), T)});
}

} // namespace mpitidy::frontend
