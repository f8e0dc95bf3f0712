#include "lib/frontend/clang/ast/Standard.h"

#include "lib/frontend/clang/ast/Containers.h"

using namespace clang;

namespace mpitidy::frontend {

static const TemplateArgument *templateArgument(QualType T, unsigned Index) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      T->getAsCXXRecordDecl());
  if (!Class || Index >= Class->getTemplateArgs().size())
    return nullptr;
  return &Class->getTemplateArgs()[Index];
}

static bool isStream(const CXXRecordDecl *Class) {
  if (identifierOf(Class) == "ios_base")
    return true;
  return Class->hasDefinition() &&
         llvm::any_of(Class->bases(), [](const CXXBaseSpecifier &Base) {
           const CXXRecordDecl *Parent = Base.getType()->getAsCXXRecordDecl();
           return Parent && isStream(Parent);
         });
}

static bool holdsNothingOfUsers(const CXXRecordDecl *Class) {
  const StringRef Name = identifierOf(Class);
  return Name.ends_with("_distribution") || Name.ends_with("_engine") ||
         Name.ends_with("mutex") || Name.ends_with("_lock") ||
         Name.ends_with("_clock") || Name.ends_with("_error") ||
         Name.ends_with("buf") || Name.starts_with("_Set") ||
         llvm::is_contained({"random_device", "seed_seq", "lock_guard",
                             "duration", "time_point", "allocator", "bitset",
                             "basic_string_view", "fpos", "locale"},
                            Name);
}

static StdClass classifyByName(StringRef Name) {
  return llvm::StringSwitch<StdClass>(Name)
      .Case("vector", StdClass::Vector)
      .Case("basic_string", StdClass::String)
      .Case("array", StdClass::Array)
      .Cases({"span", "initializer_list"}, StdClass::View)
      .Case("pair", StdClass::Pair)
      .Case("unique_ptr", StdClass::UniquePointer)
      .Cases({"shared_ptr", "__shared_ptr", "__shared_ptr_access"},
             StdClass::SharedPointer)
      .Case("complex", StdClass::Complex)
      .Cases({"__normal_iterator", "__wrap_iter"}, StdClass::Iterator)
      .Cases({"function", "move_only_function", "thread", "jthread", "future",
              "shared_future", "__basic_future", "packaged_task",
              "reference_wrapper", "_Bind"},
             StdClass::Callable)
      .Default(StdClass::Other);
}

/// The classes of other libraries that act as one of the standard's does.
static StdClass classifyLookalike(const CXXRecordDecl *Class) {
  const StringRef Name = identifierOf(Class);
  const StdClass Like =
      llvm::StringSwitch<StdClass>(Name)
          .Cases({"device_vector", "host_vector", "vector_base"},
                 StdClass::Vector)
          .Case("complex", StdClass::Complex)
          .Case("pair", StdClass::Pair)
          .Case("Array", StdClass::Array)
          .Default(StdClass::None);
  if (Like == StdClass::None || Class->isInvalidDecl() ||
      !isa<ClassTemplateSpecializationDecl>(Class))
    return StdClass::None;
  const Library From = libraryOf(Class);
  const bool Fits = Like == StdClass::Vector ? From == Library::Thrust
                                             : From == Library::Kokkos ||
                                                   (From == Library::Thrust &&
                                                    Like == StdClass::Complex);
  return Fits ? Like : StdClass::None;
}

static bool runsUserDestructor(QualType T, llvm::DenseSet<const Decl *> &Seen) {
  const CXXRecordDecl *Class =
      T.isNull() ? nullptr
                 : T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Class->hasTrivialDestructor() ||
      !Seen.insert(Class).second)
    return false;
  if (isInStd(Class) || libraryOf(Class) != Library::None)
    return runsUserDestructor(typeArgument(T, 0), Seen) ||
           runsUserDestructor(typeArgument(T, 1), Seen);
  if (const auto *Own = Class->getDestructor(); Own && Own->isUserProvided())
    return true;
  return llvm::any_of(Class->fields(),
                      [&](const FieldDecl *Field) {
                        return runsUserDestructor(Field->getType(), Seen);
                      }) ||
         llvm::any_of(Class->bases(), [&](const CXXBaseSpecifier &Base) {
           return runsUserDestructor(Base.getType(), Seen);
         });
}

bool isInStd(const Decl *D) {
  const NamespaceDecl *Outermost = nullptr;
  for (const DeclContext *In = D->getDeclContext(); In; In = In->getParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(In))
      Outermost = Space;
  return Outermost &&
         (Outermost->getName() == "std" || Outermost->getName() == "__gnu_cxx");
}

StringRef identifierOf(const NamedDecl *D) {
  return D->getIdentifier() ? D->getName() : "";
}

StdClass classify(QualType T) {
  const CXXRecordDecl *Class = T.isNull() ? nullptr : T->getAsCXXRecordDecl();
  if (!Class || T->isDependentType())
    return StdClass::None;
  if (!isInStd(Class))
    return classifyLookalike(Class);
  const StdClass Named = classifyByName(identifierOf(Class));
  if (Named == StdClass::Callable)
    return Named;
  if (Named == StdClass::Other) {
    if (isStream(Class))
      return StdClass::Stream;
    return holdsNothingOfUsers(Class) ? StdClass::SelfContained : Named;
  }
  const TemplateArgument *First = templateArgument(T, 0);
  if (!First || First->getKind() != TemplateArgument::Type ||
      Class->isInvalidDecl())
    return StdClass::Other;
  if ((Named == StdClass::Vector && First->getAsType()->isBooleanType()) ||
      (Named == StdClass::Iterator && !First->getAsType()->isPointerType()))
    return StdClass::Other;
  return Named;
}

QualType typeArgument(QualType T, unsigned Index) {
  const TemplateArgument *Argument = templateArgument(T, Index);
  if (!Argument || Argument->getKind() != TemplateArgument::Type)
    return {};
  const QualType Canonical = Argument->getAsType();
  // Only the written form tells an `MPI_Request` from an `int`.
  if (const auto *Written = T->getAsNonAliasTemplateSpecializationType()) {
    const ArrayRef<TemplateArgument> All = Written->template_arguments();
    if (Index < All.size() && All[Index].getKind() == TemplateArgument::Type &&
        All[Index].getAsType().getCanonicalType() == Canonical)
      return All[Index].getAsType();
  }
  return Canonical;
}

std::optional<std::int64_t> fixedLength(QualType T) {
  const TemplateArgument *Length = templateArgument(T, 1);
  if (!Length || Length->getKind() != TemplateArgument::Integral ||
      Length->getAsIntegral().isAllOnes())
    return std::nullopt;
  return Length->getAsIntegral().tryExtValue();
}

QualType elementOf(QualType T) {
  if (T->isPointerType() || T->isReferenceType())
    return T->getPointeeType();
  if (const ArrayType *Array = T->getAsArrayTypeUnsafe())
    return Array->getElementType();
  switch (classify(T)) {
  case StdClass::Vector:
  case StdClass::String:
  case StdClass::Array:
  case StdClass::View:
  case StdClass::Complex:
    return typeArgument(T, 0);
  case StdClass::Iterator:
    return typeArgument(T, 0)->getPointeeType();
  case StdClass::UniquePointer:
  case StdClass::SharedPointer: {
    const QualType Owned = typeArgument(T, 0);
    return Owned->isArrayType() ? elementOf(Owned) : Owned;
  }
  default:
    return {};
  }
}

bool isPointerLike(QualType T) {
  return T->isPointerType() || classify(T) == StdClass::Iterator;
}

bool isScalar(QualType T) {
  T = T.getAtomicUnqualifiedType();
  return T->isIntegralOrEnumerationType() || T->isRealFloatingType() ||
         T->isReferenceType() || T->isNullPtrType() || isPointerLike(T);
}

bool isPlainData(QualType T, const ASTContext &Context) {
  if (classify(T) == StdClass::Pair)
    return isPlainData(typeArgument(T, 0), Context) &&
           isPlainData(typeArgument(T, 1), Context);
  return T.isTriviallyCopyableType(Context);
}

bool runsUserDestructor(QualType T) {
  llvm::DenseSet<const Decl *> Seen;
  return runsUserDestructor(T, Seen);
}

const RecordDecl *laidOutRecord(QualType T) {
  const RecordDecl *Record = T->getAsRecordDecl();
  Record = Record ? Record->getDefinition() : nullptr;
  if (!Record || Record->isInvalidDecl() || !Record->isCompleteDefinition() ||
      Record->isDependentType())
    return nullptr;
  return Record;
}

} // namespace mpitidy::frontend
