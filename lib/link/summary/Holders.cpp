#include "lib/link/summary/Holders.h"

#include "lib/ir/Builder.h"

#include "llvm/ADT/StableHashing.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/CheckedArithmetic.h"

namespace mpitidy::link {

using ir::NodeKind;
using ir::TypeKind;

/// The low bits of a field's id tell it from the record's other fields.
constexpr HolderId FieldBits = (1U << 24U) - 1;

Slot Slot::movedBy(std::optional<std::int64_t> Bytes) const {
  constexpr std::int64_t Farthest = 1 << 20;
  if (!Holder)
    return {};
  if (Part == Anywhere || !Bytes || *Bytes < 0 || *Bytes > Farthest - Part)
    return {Holder, Anywhere};
  return {Holder, static_cast<std::int32_t>(Part + *Bytes)};
}

ir::SymbolId idOf(llvm::StringRef ExternalName) {
  return llvm::xxh3_64bits(ExternalName);
}

void assignIds(ir::Module &Unit, llvm::StringRef UnitName) {
  // Counting only equal names keeps an id the same when other code is edited.
  llvm::StringMap<unsigned> Earlier;
  auto Assign = [&](ir::LinkName &Linked, llvm::StringRef Name) {
    // Python's imports are resolved by its front end.
    const bool IsShared = Linked.Links != ir::Linkage::Internal &&
                          !Linked.Name.empty() &&
                          Unit.WrittenIn != ir::SourceLanguage::Python;
    Linked.Id = IsShared ? idOf(Linked.Name)
                         : llvm::stable_hash_combine(idOf(UnitName), idOf(Name),
                                                     Earlier[Name]++);
  };
  for (ir::Function &Each : Unit.Functions)
    Assign(Each.Linked, Each.Name);
  for (ir::Variable &Each : Unit.Variables)
    if (Each.IsGlobal)
      Assign(Each.Linked, Each.Name);
}

HolderId holderOf(ir::SymbolId Global) { return Global | FieldBits; }

HolderId holderOf(const ir::Type &Record) {
  return llvm::stable_hash_combine(idOf(Record.CanonicalName), Record.Size) &
         ~FieldBits;
}

HolderId holderOf(const ir::Type &Record, std::int64_t FieldOffset) {
  return holderOf(Record) | (FieldOffset % (FieldBits - 1) + 1);
}

HolderId recordOf(HolderId Field) { return Field & ~FieldBits; }

static bool hasFields(const ir::Type &Ty) {
  return Ty.is(TypeKind::Record) || Ty.is(TypeKind::Union);
}

HolderId fieldSelectedBy(const ir::Node &Member) {
  const ir::Type *Record = Member.operand(0).Ty->Element;
  if (Member.Name.empty() || !Record || !hasFields(withoutArrays(*Record)))
    return 0;
  return holderOf(withoutArrays(*Record), Member.offset());
}

std::optional<std::int64_t> constantStep(const ir::Node &Index) {
  const auto Steps = ir::literalValue(&Index.operand(1).unconverted());
  const auto Stride = Index.Operands.size() > 2
                          ? ir::literalValue(&Index.operand(2).unconverted())
                          : Index.stride();
  return Steps && Stride ? llvm::checkedMul(*Steps, *Stride) : std::nullopt;
}

Slot slotAt(const ir::Node &Address) {
  const ir::Node &Bare = Address.unconverted();
  if (Bare.is(NodeKind::Address))
    return Bare.Var->IsGlobal ? Slot{holderOf(*Bare.Var)} : Slot();
  if (Bare.is(NodeKind::Index))
    return slotAt(Bare.operand(0)).movedBy(constantStep(Bare));
  if (!Bare.is(NodeKind::Member))
    return {};
  const HolderId Field = fieldSelectedBy(Bare);
  return Field ? Slot{Field} : slotAt(Bare.operand(0)).movedBy(Bare.offset());
}

HolderId holderOfAny(const ir::Type &Scalar) {
  switch (Scalar.Kind) {
  case TypeKind::Real:
  case TypeKind::Complex:
    return 0;
  case TypeKind::Handle:
    return AnyHandle;
  case TypeKind::Bool:
  case TypeKind::Integer:
    return AnyInteger;
  default:
    return AnyPointer;
  }
}

bool holdsHandle(const ir::Type &Ty) {
  const ir::Type &Element = withoutArrays(Ty);
  return Element.is(TypeKind::Handle) ||
         (Element.is(TypeKind::List) &&
          Element.Element->is(TypeKind::Handle)) ||
         llvm::any_of(Element.Fields, [](const ir::Field &Each) {
           return holdsHandle(*Each.Ty);
         });
}

static void addRecords(const ir::Type &Ty, std::vector<HolderId> &Found) {
  const ir::Type &Element = withoutArrays(Ty);
  if (!hasFields(Element) || llvm::is_contained(Found, holderOf(Element)))
    return;
  Found.push_back(holderOf(Element));
  for (const ir::Field &Each : Element.Fields)
    addRecords(*Each.Ty, Found);
}

std::vector<HolderId> holdersIn(const ir::Type &Ty) {
  const ir::Type &Element = withoutArrays(Ty);
  // Memory without a type may hold any scalars.
  if (Element.is(TypeKind::Opaque))
    return {AnyInteger, AnyPointer, AnyHandle};
  std::vector<HolderId> Found;
  addRecords(Element, Found);
  if (Found.empty() && holderOfAny(Element))
    Found.push_back(holderOfAny(Element));
  return Found;
}

std::vector<HolderId> recordsAt(const ir::Node &Pointer) {
  std::vector<HolderId> Found;
  if (Pointer.Ty->is(TypeKind::Pointer))
    addRecords(*Pointer.Ty->Element, Found);
  return Found;
}

std::pair<std::vector<HolderId>, std::vector<HolderId>>
recordsConfusedBy(const ir::Node &Cast) {
  const ir::Node &Bare = Cast.unconverted();
  if (Bare.is(NodeKind::Integer) || Bare.is(NodeKind::Builtin) ||
      Bare.Ty->Element == Cast.Ty->Element)
    return {};
  std::vector<HolderId> To = recordsAt(Cast);
  std::vector<HolderId> From = To.empty() ? To : recordsAt(Bare);
  if (To.empty() || llvm::is_contained(From, To.front()) ||
      (!From.empty() && llvm::is_contained(To, From.front())))
    return {};
  return {std::move(From), std::move(To)};
}

bool HolderSet::merge(const HolderSet &Other) {
  std::uint64_t Added = 0;
  for (auto [Own, Theirs] : llvm::zip_equal(Words, Other.Words)) {
    Added |= Theirs & ~Own;
    Own |= Theirs;
  }
  return Added != 0;
}

std::uint64_t HolderSet::digest() const {
  return llvm::stable_hash_combine(llvm::ArrayRef(Words));
}

} // namespace mpitidy::link
