#include "lib/link/summary/Origins.h"

#include "lib/ir/Search.h"

#include "llvm/ADT/StableHashing.h"
#include "llvm/Support/Path.h"

namespace mpitidy::link {

using ir::NodeKind;
using llvm::stable_hash_combine;

namespace {

/// Hashes what code does, as far as its own nodes show.
class Digester {
public:
  /// Without `SeesRecords`, all records are alike. An inline function's are
  /// the same in every unit, though some units only declare them.
  explicit Digester(bool SeesRecords) : SeesRecords(SeesRecords) {}

  std::uint64_t of(const ir::Node &Code) {
    llvm::SmallVector<llvm::stable_hash, 256> Parts;
    ir::forEachNode(Code, [&](const ir::Node &Each) {
      Parts.push_back(of(Each.Ty) + (static_cast<unsigned>(Each.Kind) << 8U) +
                      static_cast<unsigned>(Each.Op));
      // Labels are numbered through the unit.
      if (!Each.is(NodeKind::Label) && !Each.is(NodeKind::Goto))
        Parts.back() = Parts.back() * 3 + Each.get(Each.immediate());
      if (Each.Callee || !Each.Name.empty())
        Parts.push_back(idOf(Each.Callee ? Each.Callee->Name : Each.Name));
      if (Each.Var)
        Parts.push_back(idOf(Each.Var->Name) + of(Each.Var->Ty));
    });
    return stable_hash_combine(Parts);
  }

private:
  std::uint64_t of(const ir::Type *Ty) {
    using enum ir::TypeKind;
    if (!Ty ||
        (!SeesRecords &&
         llvm::is_contained({Record, Union, List, Owner, Opaque}, Ty->Kind)))
      return 0;
    if (const auto Found = Known.find(Ty); Found != Known.end())
      return Found->second;
    std::uint64_t Hash = stable_hash_combine(shapeOf(*Ty), of(Ty->Element));
    // A field may point back to its record, so it is not followed.
    for (const ir::Field &Each : Ty->Fields)
      Hash = stable_hash_combine(Hash, Each.Offset, shapeOf(*Each.Ty),
                                 idOf(Each.Ty->CanonicalName));
    return Known[Ty] = Hash;
  }

  static std::uint64_t shapeOf(const ir::Type &Ty) {
    return stable_hash_combine(static_cast<unsigned>(Ty.Kind), Ty.Size,
                               Ty.Signed);
  }

  bool SeesRecords;
  llvm::DenseMap<const ir::Type *, std::uint64_t> Known;
};

} // namespace

static std::uint64_t textOf(const ir::Function &Defined,
                            const ir::Syntax *Syntax) {
  const ir::Location At =
      (Syntax ? Syntax->locate(Defined.Where.Begin) : std::nullopt)
          .value_or(ir::Location());
  return stable_hash_combine(idOf(llvm::sys::path::filename(At.Path)),
                             At.Offset);
}

/// A hash of what the code may find in the globals of its own unit.
static std::uint64_t digestOfStatics(const ir::Node &Code, Digester &Digest) {
  std::uint64_t Sum = 0;
  ir::forEachNode(Code, [&](const ir::Node &Each) {
    if (const ir::Variable *Var = Each.Var;
        Var && Var->IsGlobal && Var->Linked.Links == ir::Linkage::Internal)
      Sum += Var->NeverChanges && Var->Initializer
                 ? Digest.of(*Var->Initializer)
                 : Var->Linked.Id;
  });
  return Sum;
}

/// A function that is not inline is a copy of another only if all its unit is.
void setOrigins(const ir::Module &Unit, UnitSummary &Summary) {
  Digester Full(/*SeesRecords=*/true);
  Digester Inline(/*SeesRecords=*/false);
  llvm::SmallVector<llvm::stable_hash> Parts;
  for (const ir::Variable &Each : Unit.Variables)
    if (Each.Initializer)
      Parts.push_back(Full.of(*Each.Initializer));
  auto Defined =
      llvm::make_filter_range(Unit.Functions, [](const ir::Function &Each) {
        return Each.Body != nullptr;
      });
  for (auto [Each, Made] : llvm::zip(Defined, Summary.Functions)) {
    const bool IsInline =
        Each.Linked.Links == ir::Linkage::Mergeable || Each.IsImported;
    Made.Text = textOf(Each, Unit.Syntax.get());
    Made.Origin = stable_hash_combine(
        Made.Text, (IsInline ? Inline : Full).of(*Each.Body),
        idOf(IsInline ? Each.Linked.Name : Each.Name));
    Parts.push_back(Made.Origin);
  }
  const std::uint64_t Whole = stable_hash_combine(Parts);
  for (auto [Each, Made] : llvm::zip(Defined, Summary.Functions))
    if (Each.Linked.Links == ir::Linkage::External && !Each.IsImported)
      Made.Origin = Whole;
    else if (Each.Linked.Links == ir::Linkage::Internal)
      Made.Origin += digestOfStatics(*Each.Body, Full);
}

} // namespace mpitidy::link
