#include "lib/link/TypeMerger.h"

#include "llvm/ADT/StableHashing.h"

namespace mpitidy::link {

/// A record may point to itself, so its fields count only by name and place.
static std::uint64_t hashOf(const ir::Type &Ty) {
  auto Flags = static_cast<std::uint64_t>(Ty.Kind);
  for (bool IsSet :
       {Ty.Signed, Ty.IsEnumeration, Ty.HasFixedPrecision, Ty.IsInteroperable,
        Ty.HasDefaultKind, Ty.PointsToConstant})
    Flags = Flags * 2 + IsSet;
  llvm::SmallVector<llvm::stable_hash, 32> Parts{
      Flags,
      idOf(Ty.Name),
      idOf(Ty.CanonicalName),
      static_cast<std::uint64_t>(Ty.Size),
      static_cast<std::uint64_t>(Ty.Length),
      Ty.Element ? hashOf(*Ty.Element) : 0};
  for (const ir::Field &Each : Ty.Fields)
    Parts.append({idOf(Each.Name), static_cast<std::uint64_t>(Each.Offset),
                  idOf(Each.Ty->Name), idOf(Each.Ty->CanonicalName)});
  return llvm::stable_hash_combine(Parts);
}

const ir::Type *TypeMerger::copy(const ir::Type *Original, Part &From) {
  if (!Original)
    return nullptr;
  if (const ir::Type *Copied = From.Types.lookup(Original))
    return Copied;
  auto [Entry, IsNew] = Known.try_emplace(hashOf(*Original));
  ir::Type *Made = IsNew ? &Into.Types.emplace_back(*Original) : nullptr;
  if (Made)
    Entry->second = Made;
  const ir::Type *Merged = From.Types[Original] = Entry->second;
  From.noteCopy(*Merged, *Original);
  if (!Made)
    return Merged;
  Made->Element = copy(Original->Element, From);
  for (ir::Field &Each : Made->Fields) {
    Each.Ty = copy(Each.Ty, From);
    Each.Where = From.linked(Each.Where);
  }
  return Made;
}

} // namespace mpitidy::link
