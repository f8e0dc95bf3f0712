#include "lib/frontend/clang/ast/Containers.h"

#include "lib/frontend/clang/ast/Standard.h"

using namespace clang;

namespace mpitidy::frontend {

using Family = ArrayLayout::Family;
using Order = ArrayLayout::Order;
using Spacing = ArrayLayout::Spacing;
using Storage = ArrayLayout::Storage;

/// `Kokkos::Unmanaged` and `Eigen::DirectAccessBit`.
constexpr std::int64_t UnmanagedBit = 0x1;
constexpr std::int64_t DirectAccessBit = 0x40;

Library libraryOf(const Decl *D) {
  const auto *Outermost = dyn_cast<NamespaceDecl>(D);
  for (const DeclContext *In = D->getDeclContext(); In; In = In->getParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(In))
      Outermost = Space;
  if (!Outermost)
    return Library::None;
  const Library Named = llvm::StringSwitch<Library>(Outermost->getName())
                            .Case("Kokkos", Library::Kokkos)
                            .Case("Eigen", Library::Eigen)
                            .Case("thrust", Library::Thrust)
                            .Default(Library::None);
  if (Named == Library::None)
    return Named;
  // An explicit instantiation stands where the user asks for it.
  if (const auto *Class = dyn_cast<CXXRecordDecl>(D))
    if (const CXXRecordDecl *Pattern = Class->getTemplateInstantiationPattern())
      D = Pattern;
  return D->getASTContext().getSourceManager().isInMainFile(D->getLocation())
             ? Library::None
             : Named;
}

StringRef classNameOf(QualType T) {
  const CXXRecordDecl *Class = T.isNull() ? nullptr : T->getAsCXXRecordDecl();
  return Class ? identifierOf(Class) : "";
}

SmallVector<TemplateArgument> templateArgumentsOf(QualType T) {
  SmallVector<TemplateArgument> All;
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      T.isNull() ? nullptr : T->getAsCXXRecordDecl());
  if (!Class)
    return All;
  for (const TemplateArgument &Each : Class->getTemplateArgs().asArray()) {
    if (Each.getKind() == TemplateArgument::Pack)
      llvm::append_range(All, Each.pack_elements());
    else
      All.push_back(Each);
  }
  return All;
}

static const NamedDecl *memberOf(QualType T, StringRef Name) {
  const auto *Class =
      dyn_cast_or_null<CXXRecordDecl>(T.isNull() ? nullptr : laidOutRecord(T));
  if (!Class)
    return nullptr;
  for (const NamedDecl *Found :
       Class->lookup(&Class->getASTContext().Idents.get(Name)))
    if (!isa<UsingDecl>(Found))
      return Found->getUnderlyingDecl();
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (const NamedDecl *Found = memberOf(Base.getType(), Name))
      return Found;
  return nullptr;
}

QualType memberType(QualType T, StringRef Name) {
  const auto *Alias = dyn_cast_or_null<TypedefNameDecl>(memberOf(T, Name));
  return Alias ? Alias->getUnderlyingType().getCanonicalType() : QualType();
}

static std::optional<std::int64_t> memberConstant(QualType T, StringRef Name) {
  const NamedDecl *Member = memberOf(T, Name);
  if (const auto *Enumerator = dyn_cast_or_null<EnumConstantDecl>(Member))
    return Enumerator->getInitVal().tryExtValue();
  const auto *Var = dyn_cast_or_null<VarDecl>(Member);
  const APValue *Value =
      Var && Var->getInit() && !Var->getInit()->isValueDependent()
          ? Var->evaluateValue()
          : nullptr;
  return Value && Value->isInt() ? Value->getInt().tryExtValue() : std::nullopt;
}

std::optional<std::int64_t> eigenExtent(QualType T, unsigned Axis) {
  return memberConstant(T,
                        Axis == 0 ? "RowsAtCompileTime" : "ColsAtCompileTime");
}

SmallVector<unsigned> fastestFirst(Order Runs, unsigned Rank) {
  auto All = llvm::to_vector_of<unsigned>(llvm::seq(Rank));
  if (Runs == Order::LastFastest)
    std::ranges::reverse(All);
  return All;
}

/// Applies a layout of Kokkos or of `mdspan`; false if it is another.
static bool applyPolicy(ArrayLayout &Into, StringRef Policy) {
  if (Policy == "LayoutLeft" || Policy == "layout_left")
    Into.Runs = Order::FirstFastest;
  else if (Policy == "LayoutRight" || Policy == "layout_right")
    Into.Runs = Order::LastFastest;
  else if (Policy == "LayoutStride" || Policy == "layout_stride")
    for (ArrayLayout::Dimension &Each : Into.Dimensions)
      Each.Spaced = Spacing::Stored;
  else
    return false;
  return true;
}

static std::optional<ArrayLayout> describeView(QualType T,
                                               const ASTContext &Context) {
  const QualType Special = memberType(T, "specialize");
  const auto Traits = templateArgumentsOf(memberType(T, "memory_traits"));
  QualType Data = typeArgument(T, 0);
  if (Data.isNull() || (!Special.isNull() && !Special->isVoidType()) ||
      Traits.size() != 1 || Traits[0].getKind() != TemplateArgument::Integral)
    return std::nullopt;
  ArrayLayout Found{Family::View,
                    (Traits[0].getAsIntegral().getExtValue() & UnmanagedBit)
                        ? Storage::Borrowed
                        : Storage::Shared};
  // `double **[3]` has two dynamic extents, and then a 3.
  for (; const auto *Array = Context.getAsConstantArrayType(Data);
       Data = Array->getElementType())
    Found.Dimensions.push_back({Array->getSExtSize()});
  bool IsDynamic = false;
  for (; Data->isPointerType(); Data = Data->getPointeeType()) {
    Found.Dimensions.insert(Found.Dimensions.begin(), ArrayLayout::Dimension());
    IsDynamic = true;
  }
  Found.Element = Data;
  if (!applyPolicy(Found, classNameOf(memberType(T, "array_layout"))))
    return std::nullopt;
  // A subview that cuts the fastest dimension may keep its parent's layout.
  if (const std::size_t Rank = Found.Dimensions.size();
      IsDynamic && Rank > 1 && Found.Runs != Order::Unknown)
    Found.Dimensions[fastestFirst(Found.Runs, Rank)[1]].Spaced =
        Spacing::Padded;
  return Found;
}

static std::optional<ArrayLayout> describeMatrix(QualType T, StringRef Name) {
  const bool IsPlain = Name == "Matrix" || Name == "Array";
  if (!IsPlain && Name != "Map" && Name != "Ref" && Name != "Block")
    return std::nullopt;
  const auto Rows = eigenExtent(T, 0);
  const auto Columns = eigenExtent(T, 1);
  const auto IsRowMajor = memberConstant(T, "IsRowMajor");
  const auto Inner = memberConstant(T, "InnerStrideAtCompileTime");
  const auto Outer = memberConstant(T, "OuterStrideAtCompileTime");
  if (!Rows || !Columns || !IsRowMajor || !Inner || !Outer ||
      !(memberConstant(T, "Flags").value_or(0) & DirectAccessBit))
    return std::nullopt;
  ArrayLayout Found{.Is = Family::Matrix,
                    .Runs =
                        *IsRowMajor ? Order::LastFastest : Order::FirstFastest,
                    .Element = memberType(T, "Scalar"),
                    .Dimensions = {{*Rows}, {*Columns}}};
  if (IsPlain) {
    const bool IsFixed = *Rows >= 0 && *Columns >= 0;
    Found.Holds = IsFixed ? Storage::Inline : Storage::Unique;
    // A dynamic matrix with a largest size keeps its elements in itself.
    if (!IsFixed && memberConstant(T, "MaxSizeAtCompileTime") != -1)
      return std::nullopt;
    return Found;
  }
  ArrayLayout::Dimension &Fast = Found.Dimensions[*IsRowMajor ? 1 : 0];
  ArrayLayout::Dimension &Slow = Found.Dimensions[*IsRowMajor ? 0 : 1];
  if (*Inner != 1) {
    Fast.Spaced = *Inner < 0 ? Spacing::Stored : Spacing::Fixed;
    Fast.Stride = *Inner;
  }
  const bool IsPacked =
      Slow.Extent == 1 ||
      (Name == "Map" &&
       memberConstant(typeArgument(T, 2), "OuterStrideAtCompileTime") == 0);
  if (!IsPacked && *Outer >= 0) {
    Slow.Spaced = Spacing::Fixed;
    Slow.Stride = *Outer;
  } else if (!IsPacked) {
    Slow.Spaced = *Inner == 1 ? Spacing::Padded : Spacing::Stored;
  }
  return Found;
}

/// An `mdspan`, or the `extents` or the `mapping` that one is made from.
static std::optional<ArrayLayout> describeMdspan(QualType T, StringRef Name) {
  ArrayLayout Found{Family::Mdspan, Storage::None};
  QualType Extents = T;
  StringRef Policy = "layout_right";
  if (Name == "mdspan") {
    if (classNameOf(typeArgument(T, 3)) != "default_accessor")
      return std::nullopt;
    Found.Holds = Storage::Borrowed;
    Found.Element = typeArgument(T, 0);
    Extents = typeArgument(T, 1);
    Policy = classNameOf(typeArgument(T, 2));
  } else if (Name == "mapping") {
    Extents = typeArgument(T, 0);
    Policy = classNameOf(memberType(T, "layout_type"));
  }
  if (classNameOf(Extents) != "extents")
    return std::nullopt;
  for (const TemplateArgument &Each : templateArgumentsOf(Extents))
    if (Each.getKind() == TemplateArgument::Integral)
      Found.Dimensions.push_back({Each.getAsIntegral().isAllOnes()
                                      ? -1
                                      : Each.getAsIntegral().getExtValue()});
  return applyPolicy(Found, Policy) ? std::optional(Found) : std::nullopt;
}

/// Thrust's pointers, iterators and references are arrays of rank 0.
static std::optional<ArrayLayout> describePointer(QualType T, StringRef Name) {
  if (Name == "normal_iterator") {
    const QualType Wrapped = typeArgument(T, 0);
    if (!Wrapped.isNull() && Wrapped->isPointerType())
      return ArrayLayout{.Is = Family::Pointer,
                         .Element = Wrapped->getPointeeType()};
    return describePointer(Wrapped, classNameOf(Wrapped));
  }
  if (Name != "device_ptr" && Name != "pointer" && Name != "device_reference")
    return std::nullopt;
  return ArrayLayout{.Is = Family::Pointer, .Element = typeArgument(T, 0)};
}

/// Finds room for the numbers in the object; false if it has too little.
static bool assignOffsets(ArrayLayout &Layout, const ASTContext &Context) {
  const std::int64_t Room =
      Context.getTypeInfoDataSizeInChars(Layout.Class).Width.getQuantity();
  if (Layout.Holds == Storage::Inline) {
    Layout.Number = Context.getSizeType();
    return Context.getTypeSizeInChars(Layout.Class) ==
           Context.getTypeSizeInChars(Layout.Element) *
               Layout.Dimensions[0].Extent * Layout.Dimensions[1].Extent;
  }
  const std::int64_t Pointers =
      (Layout.Holds != Storage::None) + (Layout.Holds == Storage::Shared);
  for (const QualType Number : std::initializer_list<QualType>{
           Context.getSizeType(), Context.UnsignedIntTy}) {
    const std::int64_t Width = Context.getTypeSizeInChars(Number).getQuantity();
    std::int64_t Next =
        Pointers * Context.getTypeSizeInChars(Context.VoidPtrTy).getQuantity();
    for (ArrayLayout::Dimension &Each : Layout.Dimensions) {
      if (Each.Extent < 0)
        Each.ExtentOffset = std::exchange(Next, Next + Width);
      if (Each.Spaced == Spacing::Padded || Each.Spaced == Spacing::Stored)
        Each.SpacingOffset = std::exchange(Next, Next + Width);
    }
    Layout.Number = Number;
    if (Next <= Room)
      return true;
  }
  return false;
}

std::optional<ArrayLayout> arrayLayoutOf(QualType T) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      T.isNull() ? nullptr : laidOutRecord(T));
  if (!Class)
    return std::nullopt;
  const StringRef Name = identifierOf(Class);
  const Library From = libraryOf(Class);
  std::optional<ArrayLayout> Found;
  if (From == Library::Eigen) {
    if (Name == "VectorBlock" && Class->getNumBases() == 1)
      return arrayLayoutOf(Class->bases_begin()->getType());
    // These bases are given the class that derives from them.
    if (llvm::is_contained({"EigenBase", "DenseCoeffsBase", "DenseBase",
                            "MatrixBase", "ArrayBase", "PlainObjectBase",
                            "MapBase", "RefBase"},
                           Name))
      return arrayLayoutOf(typeArgument(T, 0));
    Found = describeMatrix(T, Name);
  } else if (From == Library::Thrust) {
    Found = describePointer(T, Name);
  } else if (From == Library::Kokkos && Name == "View") {
    Found = describeView(T, Class->getASTContext());
  } else if ((Name == "mdspan" || Name == "extents" || Name == "mapping") &&
             (From == Library::Kokkos || isInStd(Class))) {
    Found = describeMdspan(T, Name);
  }
  if (!Found)
    return std::nullopt;
  if (const QualType Element = Found->Element;
      Found->Holds != Storage::None &&
      (Element.isNull() || Element->isIncompleteType() ||
       (Element->isRecordType() && !laidOutRecord(Element))))
    return std::nullopt;
  Found->Class = T.getUnqualifiedType();
  return assignOffsets(*Found, Class->getASTContext()) ? Found : std::nullopt;
}

} // namespace mpitidy::frontend
