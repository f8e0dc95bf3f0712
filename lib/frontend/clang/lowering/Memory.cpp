#include "lib/frontend/clang/lowering/Memory.h"

#include "lib/frontend/clang/lowering/LibraryModels.h"
#include "lib/frontend/clang/lowering/Values.h"

using namespace clang;

namespace mpitidy::frontend {

using ir::Builtin;
using ir::Node;
using ir::NodeKind;
using ir::Operator;

Node *MemoryOperations::sizeOf(QualType T) {
  if (const VariableArrayType *Array = Context.getAsVariableArrayType(T)) {
    if (!Array->getSizeExpr())
      return Make.unknown(TypeOf.size());
    Node *Length =
        Make.adapt(Code.Values.value(Array->getSizeExpr()), TypeOf.size());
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

Node *MemoryOperations::advance(Node *Pointer, Node *Index, QualType Element) {
  const std::int64_t Stride =
      Element->isVoidType() ? 1 : TypeOf.sizeOf(Element);
  Node *Result = Make.index(Pointer, Index, Stride);
  if (Stride == 0)
    Result->Operands.push_back(sizeOf(Element));
  return Result;
}

Node *MemoryOperations::retreat(Node *Pointer, Node *Index, QualType Element) {
  return advance(Pointer, Make.negate(Make.adapt(Index, TypeOf.difference())),
                 Element);
}

Node *MemoryOperations::distance(Node *First, Node *Last, QualType Element) {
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

Node *MemoryOperations::movePointer(Node *Place, Operator Op, Node *Count,
                                    QualType T) {
  const QualType Element = elementOf(T);
  Node *Result = nullptr;
  if (Element->isVariablyModifiedType()) {
    Result = Make.update(
        Place, Op,
        Make.binary(Operator::Multiply, Make.adapt(Count, TypeOf.difference()),
                    Make.adapt(sizeOf(Element), TypeOf.difference())),
        TypeOf.lower(T));
    Result->setStride(1);
  } else {
    Result = Make.update(Place, Op, Count, TypeOf.lower(T));
    Result->setStride(std::max<std::int64_t>(TypeOf.sizeOf(Element), 1));
  }
  return Result;
}

Node *MemoryOperations::clear(Node *Place, Node *Bytes) {
  return Make.builtin(Builtin::SetBytes, Place->Ty,
                      {Place, Make.zero(TypeOf.integer()), Bytes});
}

Node *MemoryOperations::copyBytes(Node *To, Node *From, QualType T) {
  // A derived class may put members in the padding of its base, so only the
  // data bytes are copied.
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

Node *MemoryOperations::forget(Node *Place, QualType T) {
  if (isScalar(T))
    return Make.store(Place, Make.unknown(TypeOf.lower(T)), TypeOf.lower(T));
  if (isList(T))
    return library::listOperation(Code, Builtin::ListForget, T, {Place});
  return Make.builtin(Builtin::Overwrite, {Place});
}

Node *MemoryOperations::makeUnknown(Saved Place, QualType T) {
  if (!isList(T))
    return forget(Place(), T);
  return Make.block(
      {library::listOperation(Code, Builtin::ListCreate, T, {Place()}),
       forget(Place(), T)});
}

} // namespace mpitidy::frontend
