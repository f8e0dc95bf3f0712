#include "lib/frontend/clang/ast/Types.h"

#include "lib/frontend/clang/ast/Containers.h"
#include "lib/frontend/clang/ast/Locations.h"
#include "lib/frontend/clang/ast/Standard.h"
#include "lib/mpi/Constant.h"

using namespace clang;

namespace mpitidy::frontend {

/// `MPI_Comm` and so on, or empty if `T` is not a handle.
static StringRef handleName(QualType T) {
  if (!T->isIntegerType() && !T->isPointerType())
    return "";
  for (const auto *Alias = T->getAs<TypedefType>(); Alias;
       Alias = Alias->desugar()->getAs<TypedefType>())
    for (const mpi::HandleType &Handle : mpi::handleTypes())
      if (Alias->getDecl()->getName() == Handle.Name)
        return Handle.Name;

  const RecordDecl *Target =
      T->isPointerType() ? T->getPointeeType()->getAsRecordDecl() : nullptr;
  if (!Target)
    return "";
  StringRef Tag = identifierOf(Target);
  if (Tag == "ADIOI_FileD")
    return "MPI_File";
  const bool StandardAbi = Tag.consume_front("MPI_ABI_");
  for (const mpi::HandleType &Handle : mpi::handleTypes())
    if (Tag == (StandardAbi ? Handle.Name.substr(4) : Handle.OpenMpi))
      return Handle.Name;
  return "";
}

/// Drops names such as `value_type`, which the user never wrote.
static QualType withoutLibraryAliases(QualType T) {
  while (const auto *Alias = T->getAs<TypedefType>()) {
    const TypedefNameDecl *Name = Alias->getDecl();
    if ((!isInStd(Name) && libraryOf(Name) == Library::None) ||
        !Name->getDeclContext()->isRecord())
      break;
    T = Alias->desugar();
  }
  return T.getUnqualifiedType();
}

Types::Types(ASTContext &Context, ir::Module &Module, Taint &Tainted)
    : Context(Context), Module(Module), Tainted(Tainted),
      Written(Context.getPrintingPolicy()), Canonical(Written) {
  Written.AnonymousTagLocations = false;
  Written.SuppressUnwrittenScope = true;
}

const RecordDecl *Types::knownRecord(QualType T) const {
  return Tainted.affectsLayout(T) ? nullptr : laidOutRecord(T);
}

const ir::Type *Types::lower(QualType T) {
  T = T.isNull() ? Context.VoidTy : T.getAtomicUnqualifiedType();
  if (const ir::Type *Known = Lowered.lookup(T))
    return Known;
  // The type is registered before it is filled in, since a record may point to
  // itself.
  ir::Type &Result = Module.Types.emplace_back();
  Lowered[T] = &Result;
  T = withoutLibraryAliases(T);
  Origins[&Result] = T;
  Result.Name = T.getAsString(Written);
  if (isa<PredefinedSugarType>(T))
    Result.Name = StringRef(Result.Name).ltrim('_').str();
  Result.CanonicalName =
      T.getCanonicalType().getUnqualifiedType().getAsString(Canonical);
  // What `auto` finds may be spelled with the library's private templates.
  if (StringRef(Result.Name).contains("typename ") ||
      StringRef(Result.Name).contains("::__"))
    Result.Name = T.getCanonicalType().getAsString(Written);
  Result.Size = sizeOf(T);
  if (!T->isDependentType() && !T->containsErrors())
    describe(Result, T);
  if (Result.Size > 0 &&
      (T->isArithmeticType() || Result.is(ir::TypeKind::Complex)))
    Result.Alignment =
        Context.getTypeAlignInChars(T.getCanonicalType()).getQuantity();
  return &Result;
}

void Types::describeTarget() {
  const auto Add = [&](StringRef Name, QualType T) {
    Module.TargetTypes[Name.str()] = lower(T);
  };
  for (const QualType T : std::initializer_list<QualType>{
           Context.LongTy, Context.UnsignedLongTy, Context.LongLongTy,
           Context.UnsignedLongLongTy, Context.DoubleTy,
           Context.LongDoubleTy}) {
    const std::string Name = lower(T)->CanonicalName;
    Add(Name, T);
    if (T->isRealFloatingType()) {
      Add("_Complex " + Name, Context.getComplexType(T));
      Add("std::complex<" + Name + ">", Context.getComplexType(T));
    }
  }
  Add("wchar_t", Context.getWideCharType());
  Add("int64_t", Context.LongLongTy);
  Add("uint64_t", Context.UnsignedLongLongTy);
  // mpi.h defines these types.
  for (const StringRef Name : {"MPI_Aint", "MPI_Offset", "MPI_Count"})
    if (const auto *Alias = Context.getTranslationUnitDecl()
                                ->lookup(&Context.Idents.get(Name))
                                .find_first<TypedefNameDecl>())
      Add(Name, Alias->getUnderlyingType());
  if (const auto Address = Module.TargetTypes.find("MPI_Aint");
      Address != Module.TargetTypes.end())
    Module.HasForeignMpiHeader =
        Address->second->Size < lower(Context.VoidPtrTy)->Size;
}

const ir::Type *Types::pointerTo(QualType T) {
  if (T.isNull() || T->isPlaceholderType() || T->isDependentType())
    T = Context.VoidTy;
  // A reference is stored as a pointer.
  if (T->isReferenceType())
    T = Context.getPointerType(T->getPointeeType());
  return lower(Context.getPointerType(T));
}

void Types::describe(ir::Type &Result, QualType T) {
  if (const StringRef Handle = handleName(T); !Handle.empty()) {
    Result.Kind = ir::TypeKind::Handle;
    Result.CanonicalName = Handle;
    Result.Signed = true;
    if (!T->getAs<TypedefType>())
      Result.Name = Handle;
  } else if (const EnumDecl *Enum = T->getAsEnumDecl()) {
    const ir::Type *Underlying = lower(Enum->getIntegerType());
    Result.Kind = Underlying->Kind;
    Result.CanonicalName = Underlying->CanonicalName;
    Result.Signed = Underlying->Signed;
    Result.IsEnumeration = !T->isStdByteType();
  } else if (T->isBooleanType()) {
    Result.Kind = ir::TypeKind::Bool;
  } else if (T->isIntegerType()) {
    Result.Kind = ir::TypeKind::Integer;
    Result.Signed = T->isSignedIntegerType();
  } else if (T->isRealFloatingType()) {
    Result.Kind = ir::TypeKind::Real;
    Result.Signed = true;
  } else if (const auto *Complex = T->getAs<ComplexType>()) {
    Result.Kind = ir::TypeKind::Complex;
    Result.Element = lower(Complex->getElementType());
  } else if (isScalar(T)) {
    const QualType Target = T->isNullPtrType() ? Context.VoidTy : elementOf(T);
    Result.Kind = ir::TypeKind::Pointer;
    Result.Size = sizeOf(Context.VoidPtrTy);
    Result.PointsToConstant = Target.isConstQualified();
    Result.Element = lower(Target);
  } else if (const ArrayType *Array = Context.getAsArrayType(T)) {
    Result.Kind = ir::TypeKind::Array;
    if (const auto *Fixed = dyn_cast<ConstantArrayType>(Array))
      Result.Length = Fixed->getSExtSize();
    Result.Element = lower(Array->getElementType());
  } else if (knownRecord(T)) {
    describeClass(Result, T);
  }
}

void Types::describeClass(ir::Type &Result, QualType T) {
  // The library's own fields do not describe what the model keeps there.
  if (const std::optional<ArrayLayout> Layout = arrayLayoutOf(T)) {
    if (Layout->Holds == ArrayLayout::Storage::None ||
        sizeOf(Layout->Class) != Result.Size)
      return;
    Result.Element = lower(Layout->Element);
    Result.Kind = ir::TypeKind::Owner;
    if (Layout->Holds == ArrayLayout::Storage::Inline) {
      Result.Kind = ir::TypeKind::Array;
      Result.Length =
          Layout->Dimensions[0].Extent * Layout->Dimensions[1].Extent;
    }
    return;
  }
  const StdClass Class = classify(T);
  switch (Class) {
  case StdClass::Vector:
  case StdClass::String:
    Result.Kind = ir::TypeKind::List;
    break;
  case StdClass::Array:
    Result.Kind = ir::TypeKind::Array;
    Result.Length = fixedLength(T).value_or(-1);
    break;
  case StdClass::Complex:
    Result.Kind = ir::TypeKind::Complex;
    break;
  case StdClass::UniquePointer:
  case StdClass::SharedPointer:
    Result.Kind = ir::TypeKind::Owner;
    break;
  default:
    if (Class != StdClass::None && Class != StdClass::Pair &&
        T.isDestructedType()) {
      Result.Kind = ir::TypeKind::Owner;
      return;
    }
    Result.Kind = T->isUnionType() ? ir::TypeKind::Union : ir::TypeKind::Record;
    addFields(Result, knownRecord(T));
    return;
  }
  Result.Element = lower(elementOf(T));
}

ir::Field Types::opaqueField(std::int64_t Offset, std::int64_t Size) {
  ir::Type &Bytes = Module.Types.emplace_back();
  Bytes.Name = Bytes.CanonicalName = "bits";
  Bytes.Size = Size;
  return {.Ty = &Bytes, .Offset = Offset};
}

const ir::Type *Types::pointerToHolderOf(const FieldDecl *Field) {
  const ir::Type *Own = lower(Field->getType());
  const ir::Type *Alone = pointerTo(Field->getType().getNonReferenceType());
  if (!Own->is(ir::TypeKind::Array) || Own->Length < 2 || Own->Size == 0)
    return Alone;
  const auto ScalarOf = [&](const FieldDecl *Of) {
    return Context.getBaseElementType(Of->getType());
  };
  for (const FieldDecl *Next : Field->getParent()->fields())
    if (Next->getFieldIndex() == Field->getFieldIndex() + 1 &&
        (!isScalar(ScalarOf(Next)) ||
         sizeOf(ScalarOf(Next)) == sizeOf(ScalarOf(Field))))
      return Alone;
  constexpr std::int64_t Rest = 1 << 20;
  ir::Type &Holder = Module.Types.emplace_back();
  Holder.Kind = ir::TypeKind::Record;
  Holder.Name = Holder.CanonicalName = identifierOf(Field->getParent());
  Holder.Size = Own->Size + Rest;
  Holder.Fields = {
      {identifierOf(Field).str(), Own, 0, rangeOf(Field->getLocation())},
      opaqueField(Own->Size, Rest)};
  ir::Type &Pointer = Module.Types.emplace_back(*Alone);
  Pointer.Element = &Holder;
  return &Pointer;
}

void Types::addFields(ir::Type &Result, const RecordDecl *Record) {
  const ASTRecordLayout &Layout = Context.getASTRecordLayout(Record);
  std::vector<ir::Field> Fields;
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record)) {
    if (Layout.hasOwnVFPtr())
      Fields.push_back(opaqueField(0, sizeOf(Context.VoidPtrTy)));
    for (const CXXBaseSpecifier &Base : Class->bases()) {
      const auto Offset = offsetOf(Base, Context.getCanonicalTagType(Class));
      if (Offset && !Base.getType()->getAsCXXRecordDecl()->isEmpty())
        Fields.push_back({.Ty = lower(Base.getType()),
                          .Offset = *Offset,
                          .Where = rangeOf(Base.getSourceRange())});
    }
    if (Class->getNumVBases() > 0) {
      const std::int64_t Own = Layout.getNonVirtualSize().getQuantity();
      Fields.push_back(opaqueField(Own, Result.Size - Own));
    }
  }
  std::int64_t BitsEnd = 0;
  for (const FieldDecl *Field : Record->fields()) {
    if (Field->isZeroSize(Context))
      continue;
    const auto Bit = static_cast<std::int64_t>(
        Layout.getFieldOffset(Field->getFieldIndex()));
    if (!Field->isBitField()) {
      Fields.push_back({identifierOf(Field).str(), lower(Field->getType()),
                        Bit / 8, rangeOf(Field->getLocation())});
      continue;
    }
    // Neighbours may share a byte, which only the first of them covers.
    const std::int64_t Begin = std::max(Bit / 8, BitsEnd);
    const std::int64_t End = (Bit + Field->getBitWidthValue() + 7) / 8;
    if (End > Begin)
      Fields.push_back(opaqueField(Begin, End - Begin));
    BitsEnd = std::max(BitsEnd, End);
  }
  llvm::stable_sort(Fields, [](const ir::Field &A, const ir::Field &B) {
    return A.Offset < B.Offset;
  });
  Result.Fields = std::move(Fields);
}

std::int64_t Types::sizeOf(QualType T) const {
  if (T.isNull() || T->isDependentType() || T->containsErrors() ||
      T->isUndeducedType() || T->isPlaceholderType() || T->isIncompleteType() ||
      T->isFunctionType() || T->isSizelessType() || !T->isConstantSizeType())
    return 0;
  const QualType Base = Context.getBaseElementType(T);
  if (Base->isRecordType() && !knownRecord(Base))
    return 0;
  return Context.getTypeSizeInChars(T).getQuantity();
}

std::optional<std::int64_t> Types::offsetOf(const FieldDecl *Field) const {
  if (Field->isInvalidDecl() ||
      !knownRecord(Context.getCanonicalTagType(Field->getParent())))
    return std::nullopt;
  return static_cast<std::int64_t>(Context.getFieldOffset(Field) / 8);
}

std::optional<std::int64_t> Types::offsetOf(const CXXBaseSpecifier &Base,
                                            QualType Derived) const {
  const RecordDecl *Record = knownRecord(Derived);
  if (Base.isVirtual() || !Record || !knownRecord(Base.getType()))
    return std::nullopt;
  return Context.getASTRecordLayout(Record)
      .getBaseClassOffset(Base.getType()->getAsCXXRecordDecl())
      .getQuantity();
}

} // namespace mpitidy::frontend
