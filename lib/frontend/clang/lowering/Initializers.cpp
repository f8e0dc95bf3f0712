#include "lib/frontend/clang/lowering/Initializers.h"

#include "lib/frontend/clang/ast/Expressions.h"
#include "lib/frontend/clang/lowering/Calls.h"
#include "lib/frontend/clang/lowering/LibraryModels.h"
#include "lib/frontend/clang/lowering/Memory.h"
#include "lib/frontend/clang/lowering/Objects.h"
#include "lib/frontend/clang/lowering/Places.h"
#include "lib/frontend/clang/lowering/Recovery.h"
#include "lib/frontend/clang/lowering/Scopes.h"
#include "lib/frontend/clang/lowering/Statements.h"
#include "lib/frontend/clang/lowering/Values.h"
#include "lib/frontend/clang/lowering/Variables.h"

using namespace clang;

namespace mpitidy::frontend {

using ir::Builtin;
using ir::Node;
using ir::Operator;

Node *InitializerLowering::initialize(Saved Place, QualType T,
                                      const Expr *Init) {
  // In a template, Clang has not converted the value to a dependent type.
  if (T->isDependentType() || T->isUndeducedType())
    return Code.Recovery.escape(Init, Place);
  if (isScalar(T)) {
    Node *Value = T->isReferenceType() ? Code.Places.address(Init)
                                       : Code.Values.value(Init);
    if (Code.Recovery.isBroken(Init) &&
        Value->Ty->Kind != TypeOf.lower(T)->Kind)
      Value = Make.unknown(TypeOf.lower(T), {Value});
    return spelled(Make.store(Place(), Value, TypeOf.lower(T)));
  }
  const auto Here = Code.at(Init);
  return build(Place, T, Init);
}

Node *InitializerLowering::build(Saved Place, QualType T, const Expr *Init) {
  if (Code.Recovery.isBroken(Init))
    return Make.block(
        {Code.Memory.makeUnknown(Place, T), Code.Recovery.opaque(Init)});
  if (Code.Values.pinned(Init))
    return Code.Memory.copyBytes(Place(), Code.Places.address(Init), T);
  if (const Expr *Inner = unwrapped(Init))
    return initialize(Place, T, Inner);
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(Init))
    return Code.Objects.construct(Place, T, Construct);
  if (const auto *List = dyn_cast<InitListExpr>(Init))
    return buildFromList(Place, T, List);
  if (const auto *List = dyn_cast<CXXParenListInitExpr>(Init);
      List && !T->isArrayType())
    return buildRecord(Place, T, List->getInitExprs(),
                       List->getInitializedFieldInUnion());
  if (const auto *Literal = dyn_cast<StringLiteral>(Init)) {
    Node *Text = Code.Places.stringLiteral(Literal);
    const std::int64_t Size = TypeOf.sizeOf(T);
    Node *Copy =
        Make.builtin(Builtin::Copy, Text->Ty,
                     {Place(), Text, Make.size(std::min(Size, Text->size()))});
    return Size > Text->size()
               ? Make.block(
                     {Code.Memory.clear(Place(), Code.Memory.sizeOf(T)), Copy})
               : Copy;
  }
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(Init))
    return Code.Memory.clear(Place(), Code.Memory.sizeOf(T));
  if (Init->isGLValue() || isa<MemberExpr>(Init))
    return Code.Memory.copyBytes(Place(), Code.Places.address(Init), T);
  if (const auto *Call = dyn_cast<CallExpr>(Init))
    return Code.Calls.call(Call, Place);
  if (const auto *Lambda = dyn_cast<LambdaExpr>(Init))
    return buildClosure(Place, Lambda);
  if (const auto *Loop = dyn_cast<ArrayInitLoopExpr>(Init))
    return buildByLoop(Place, Loop);
  if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(Init))
    return initialize(Place, T, Literal->getInitializer());
  if (const auto *Block = dyn_cast<StmtExpr>(Init))
    return Code.Statements.statementExpression(Block, Place);
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(Init))
    return Code.Values.conditional(
        Choice, TypeOf.nothing(),
        [&](const Expr *Arm) { return initialize(Place, T, Arm); });
  if (const auto *List = dyn_cast<CXXStdInitializerListExpr>(Init))
    return library::constructView(Code, Place, T, List->getSubExpr());
  if (const auto *Cast = dyn_cast<CastExpr>(Init);
      Cast &&
      llvm::is_contained({CK_NoOp, CK_LValueToRValue, CK_ConstructorConversion,
                          CK_UserDefinedConversion},
                         Cast->getCastKind()))
    return initialize(Place, T, Cast->getSubExpr());
  if (const Expr *Changed = modifiedBy(Init)) {
    Steps All;
    const Saved Object = Make.save(Code.Places.address(Changed), All);
    All.push_back(Code.Operators.modify(Init, Object()));
    return Make.then(All, Code.Memory.copyBytes(Place(), Object(), T));
  }
  if (const auto *Comma = dyn_cast<BinaryOperator>(Init);
      Comma && Comma->isCommaOp())
    return Make.block({Code.Values.effect(Comma->getLHS()),
                       initialize(Place, T, Comma->getRHS())});
  if (!isa<BinaryOperator, UnaryOperator, CastExpr, ImaginaryLiteral,
           VAArgExpr>(Init))
    return Code.Recovery.opaque(Init, Place);

  // Arithmetic on complex numbers and SIMD vectors.
  Steps All;
  for (const Stmt *Operand : Init->children())
    All.push_back(Code.Values.effect(cast<Expr>(Operand)));
  return Make.then(All, Code.Memory.forget(Place(), T));
}

/// A table with more scalars than this is taken for data, and its values are
/// not followed.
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

Node *InitializerLowering::buildFromList(Saved Place, QualType T,
                                         const InitListExpr *List) {
  if (countScalars(List) > MostStores && !List->HasSideEffects(Context))
    return Code.Memory.forget(Place(), T);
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
    return Code.Recovery.opaque(List, Place);
  return buildRecord(Place, T, List->inits(),
                     List->getInitializedFieldInUnion());
}

/// Whether the source left `Init` out, so that it is all zeros.
static bool isOmitted(const Expr *Init) {
  if (const auto *List = dyn_cast_or_null<InitListExpr>(Init))
    return llvm::all_of(List->inits(), isOmitted) &&
           isOmitted(List->getArrayFiller());
  return !Init || isa<ImplicitValueInitExpr>(Init);
}

Node *InitializerLowering::initializeElements(Saved First, QualType Element,
                                              const InitListExpr *List,
                                              Saved Count) {
  Steps All;
  const Expr *Filler = List->getArrayFiller();
  if ((Filler && isOmitted(Filler)) || List->getNumInits() == 0 ||
      llvm::any_of(List->inits(), isOmitted))
    All.push_back(
        Code.Memory.clear(First(), Make.binary(Operator::Multiply, Count(),
                                               Code.Memory.sizeOf(Element))));
  for (const auto [Index, Init] : llvm::enumerate(List->inits())) {
    if (isOmitted(Init))
      continue;
    const auto Here = Code.at(Init);
    Node *Position = Make.size(static_cast<std::int64_t>(Index));
    All.push_back(
        initialize(Make.fixed(Code.Memory.advance(First(), Position, Element)),
                   Element, Init));
  }
  if (!isOmitted(Filler))
    All.push_back(
        Make.repeat(Make.size(List->getNumInits()), Count(), [&](Saved Index) {
          return Code.Temporaries.fullExpression([&] {
            return initialize(
                Make.fixed(Code.Memory.advance(First(), Index(), Element)),
                Element, Filler);
          });
        }));
  return Make.block(All);
}

Node *InitializerLowering::buildRecord(Saved Place, QualType T, Arguments Parts,
                                       const FieldDecl *Active) {
  const RecordDecl *Record = laidOutRecord(T);
  if (!Record)
    return Code.Memory.forget(Place(), T);
  Steps All;
  if (Record->isUnion() || llvm::any_of(Parts, isOmitted))
    All.push_back(Code.Memory.clear(Place(), Code.Memory.sizeOf(T)));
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
      const auto Here = Code.at(Init);
      All.push_back(initializeField(Place, Field, Init));
    }
  }
  return Make.block(All);
}

Node *InitializerLowering::initializeField(Saved Record, const FieldDecl *Field,
                                           const Expr *Init) {
  if (Field->isBitField())
    return Code.Values.effect(Init);
  // In a default member initialiser, `this` is the object that is being made.
  const bool IsDefault = isa<CXXDefaultInitExpr>(Init) &&
                         !(isa_and_nonnull<CXXConstructorDecl>(Code.Source) &&
                           Field->getParent()->isAnonymousStructOrUnion());
  const llvm::SaveAndRestore Outer(Code.Variables.This,
                                   IsDefault ? Record : Code.Variables.This);
  return initialize(Make.fixed(Code.Places.field(Record(), Field)),
                    Field->getType(), Init);
}

Node *InitializerLowering::buildClosure(Saved Place, const LambdaExpr *Lambda) {
  Steps All;
  for (const auto [Field, Init] :
       llvm::zip(Lambda->getLambdaClass()->fields(), Lambda->capture_inits()))
    if (Init)
      All.push_back(initializeField(Place, Field, Init));
  return Make.block(All);
}

Node *InitializerLowering::buildByLoop(Saved Place,
                                       const ArrayInitLoopExpr *Loop) {
  const QualType T = Loop->getType();
  const OpaqueValueExpr *Original = Loop->getCommonExpr();
  Node *From = Code.Places.address(Original->getSourceExpr());
  if (isPlainData(T, Context))
    return Code.Memory.copyBytes(Place(), From, T);
  Steps All;
  Code.Values.bind(Original, Make.save(From, All));
  const QualType Element = elementOf(T);
  return Make.then(
      All, Make.repeat(
               Make.size(0), Make.size(Loop->getArraySize().getSExtValue()),
               [&](Saved Index) {
                 const llvm::SaveAndRestore Outer(LoopIndex, Index);
                 Node *First = Make.convert(Place(), TypeOf.pointerTo(Element));
                 return initialize(
                     Make.fixed(Code.Memory.advance(First, Index(), Element)),
                     Element, Loop->getSubExpr());
               }));
}

Node *InitializerLowering::storeConstant(Saved Place, QualType T,
                                         const APValue &Value) {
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
        All.push_back(storeConstant(
            Make.fixed(Code.Places.field(Place(), Field)), Field->getType(),
            Value.getStructField(Field->getFieldIndex())));
  } else if (Value.isArray() && Value.getArraySize() <= MostStores) {
    const QualType Element = elementOf(T);
    for (unsigned I = 0; I < Value.getArraySize(); ++I)
      All.push_back(storeConstant(
          Make.fixed(Code.Memory.advance(
              Make.convert(Place(), TypeOf.pointerTo(Element)), Make.size(I),
              Element)),
          Element,
          I < Value.getArrayInitializedElts() ? Value.getArrayInitializedElt(I)
                                              : Value.getArrayFiller()));
  } else {
    return Code.Memory.makeUnknown(Place, T);
  }
  return Make.block(All);
}

} // namespace mpitidy::frontend
