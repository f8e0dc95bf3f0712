#include "lib/frontend/flang/lowering/Layout.h"

#include "lib/frontend/flang/bindings/Bindings.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

namespace mpitidy::fortran {

using ir::TypeKind;

constexpr std::int64_t WordSize = 8;
/// A record with a member of more bytes than this is opaque, so that no offset
/// overflows.
constexpr std::int64_t LargestMember = std::int64_t{1} << 48;

Layout::Layout(ir::Module &Into) : Types(Into) {
  ir::Type &Made = Types.create(TypeKind::Record, "MPI_Status", 4 * StatusSize);
  for (const char *Name : {"", "", "MPI_SOURCE", "MPI_TAG", "MPI_ERROR"})
    Made.Fields.push_back({Name, integer(4), 4 * std::ssize(Made.Fields)});
  Status = &Made;
  ir::Type &Unsigned = Types.create(TypeKind::Integer, "unsigned(2)", 2);
  Unsigned.Signed = false;
  Natural = &Unsigned;
}

const ir::Type *Layout::integer(int Bytes) {
  return element({Category::Integer, Bytes});
}

ir::Type *Layout::makeScalar(const Type &Of) {
  auto Named = [&](TypeKind Kind, llvm::StringRef Word, std::int64_t Size) {
    return &Types.create(Kind, llvm::formatv("{0}({1})", Word, Of.Kind), Size);
  };
  // Kind 10 is padded to 16 bytes, and kind 3 has two bytes.
  std::int64_t RealSize =
      Of.Kind == 3 ? 2 : static_cast<std::int64_t>(llvm::PowerOf2Ceil(Of.Kind));
  switch (Of.Is) {
  case Category::Integer:
    return Named(TypeKind::Integer, "integer", Of.Kind);
  case Category::Logical:
    return Named(TypeKind::Bool, "logical", Of.Kind);
  case Category::Real:
    return Named(TypeKind::Real, "real", RealSize);
  case Category::Complex: {
    ir::Type *Made = Named(TypeKind::Complex, "complex", 2 * RealSize);
    Made->Element = element({Category::Real, Of.Kind});
    return Made;
  }
  default:
    return &Types.create(TypeKind::Integer, "character", 1);
  }
}

const ir::Type *Layout::element(const Type &Of) {
  if (Of.is(Category::Unknown))
    return Types.Nothing;
  if (Of.Parts)
    return record(*Of.Parts);
  const ir::Type *&Known = Scalars[{Of.Is, Of.Kind, Of.Spelling,
                                    Of.IsConfigurable, Of.IsInteroperable}];
  if (!Known) {
    ir::Type *Made = makeScalar(Of);
    if (!Of.Spelling.empty() && !Of.is(Category::Character))
      Made->Name = Of.Spelling;
    Made->Signed = Of.is(Category::Integer);
    Made->HasDefaultKind =
        !Of.is(Category::Character) && !Of.IsConfigurable &&
        llvm::is_contained({"", "real", "complex", "integer", "logical"},
                           Of.Spelling);
    Made->HasFixedPrecision = !Of.IsConfigurable;
    Made->IsInteroperable = Of.IsInteroperable;
    Known = Made;
  }
  return Known;
}

const ir::Type *Layout::scalar(const Type &Of) {
  return Of.isIntegral() || Of.isFloating() ? element(Of) : integer(4);
}

bool Layout::hasSize(const Type &Of) {
  return element(Of)->Size > 0 && !Of.IsPolymorphic;
}

std::int64_t Layout::stride(const Type &Of) {
  if (Of.is(Category::Unknown))
    return WordSize;
  return Of.Parts ? place(*Of.Parts).Size : element(Of)->Size;
}

const ir::Type *Layout::descriptorOf(const Type &Of, std::size_t Rank) {
  bool HasLength = Of.is(Category::Character) || Of.IsPolymorphic;
  std::int64_t Size = HasLength ? 2 * WordSize : WordSize;
  if (Rank > 0)
    Size = descriptor::lower(Rank);
  const ir::Type *Pointer = Types.pointerTo(element(Of));
  return descriptorOf(Pointer, Size);
}

const ir::Type *Layout::descriptorOf(const ir::Type *Pointer,
                                     std::int64_t Size) {
  const ir::Type *&Known = Descriptors[{Pointer, Size}];
  if (!Known) {
    ir::Type &Made = Types.create(TypeKind::Record, "descriptor", Size);
    Made.Fields.push_back({"", Pointer, 0});
    for (std::int64_t At = WordSize; At < Size; At += WordSize)
      Made.Fields.push_back({"", Types.Index, At});
    Known = &Made;
  }
  return Known;
}

const ir::Type *Layout::storage(const Entity &Of) {
  if (Of.hasDescriptor())
    return descriptorOf(Of.Ty, Of.Shape.size());
  if (Of.Shape.empty() && !Of.Ty.is(Category::Character))
    return element(Of.Ty);
  return Types.arrayOf(element(Of.Ty), constantCount(Of).value_or(-1));
}

const Layout::Placed &Layout::place(const Record &Of) {
  auto [Known, IsNew] = Records.try_emplace(&Of);
  Placed &Made = Known->second;
  if (!IsNew)
    return Made;
  Made.Ty = &Types.create(TypeKind::Opaque, Of.Name, 0);
  bool IsExact = true;
  for (const Entity *Each : Of.Members) {
    std::int64_t Size = storage(*Each)->Size;
    std::int64_t Alignment = WordSize;
    if (!Each->hasDescriptor()) {
      Size =
          stride(Each->Ty) *
          std::min(constantCount(*Each).value_or(1),
                   LargestMember / std::max<std::int64_t>(stride(Each->Ty), 1));
      Alignment = Each->Ty.Parts ? place(*Each->Ty.Parts).Alignment
                                 : stride(Each->Ty) /
                                       (Each->Ty.is(Category::Complex) ? 2 : 1);
    }
    IsExact &= Each->Kept != Storage::Unknown && storage(*Each)->Size == Size;
    std::int64_t Offset =
        llvm::divideCeilSigned(Made.Size, Alignment) * Alignment;
    Offsets[Each] = Offset;
    Made.Ty->Fields.push_back(
        {Each->Name, storage(*Each), Offset, Each->Where});
    Made.Size = Offset + Size;
    Made.Alignment = std::max(Made.Alignment, Alignment);
  }
  Made.Size =
      llvm::divideCeilSigned(Made.Size, Made.Alignment) * Made.Alignment;
  if (!IsExact || Of.IsHandle)
    Made.Ty->Fields.clear();
  if (IsExact) {
    Made.Ty->Kind = Of.IsHandle ? TypeKind::Handle : TypeKind::Record;
    Made.Ty->Size = Made.Size;
  }
  return Made;
}

const ir::Type *Layout::record(const Record &Of) { return place(Of).Ty; }

std::int64_t Layout::offsetOf(const Entity &Member) {
  place(*Member.PartOf);
  return Offsets[&Member];
}

} // namespace mpitidy::fortran
