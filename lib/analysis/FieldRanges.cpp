#include "lib/analysis/FieldRanges.h"

namespace mpitidy::analysis {

llvm::ArrayRef<FieldRanges::Range> FieldRanges::of(const ir::Type &Ty) {
  if (!Ty.is(ir::TypeKind::Record) && !Ty.is(ir::TypeKind::Union))
    return {};
  if (const auto Found = Known.find(&Ty); Found != Known.end())
    return Found->second;
  std::vector<Range> All;
  All.push_back({link::holderOf(Ty), 0, Ty.Size});
  for (const ir::Field &Each : Ty.Fields) {
    // An array at the end of a record may run on.
    const bool MayRunOn =
        Each.Ty->is(ir::TypeKind::Array) && Each.Ty->Length <= 1;
    const std::int64_t End = MayRunOn ? std::numeric_limits<std::int32_t>::max()
                                      : Each.Offset + Each.Ty->Size;
    if (!Each.Name.empty())
      All.push_back({link::holderOf(Ty, Each.Offset), Each.Offset, End});
    const bool IsArray = Each.Ty->is(ir::TypeKind::Array);
    for (const Range &Inner : of(withoutArrays(*Each.Ty)))
      All.push_back({Inner.Holder, Each.Offset + (IsArray ? 0 : Inner.Begin),
                     IsArray ? End : Each.Offset + Inner.End});
  }
  return Known[&Ty] = std::move(All);
}

llvm::ArrayRef<FieldRanges::Range>
FieldRanges::writtenIn(const ir::Type &Ty, const link::HolderSet &Written) {
  auto [Entry, IsNew] = KnownWrites.try_emplace({&Ty, &Written});
  std::vector<Range> &Runs = Entry->second;
  if (!IsNew)
    return Runs;
  std::vector<Range> All = of(Ty);
  std::ranges::stable_sort(All, {}, &Range::Begin);
  for (const Range &Each : All) {
    if (!Written.mayContain(Each.Holder))
      continue;
    if (!Runs.empty() && Each.Begin <= Runs.back().End)
      Runs.back().End = std::max(Runs.back().End, Each.End);
    else
      Runs.push_back(Each);
  }
  return Runs;
}

bool FieldRanges::mayChange(const ir::Variable &Global,
                            const link::HolderSet &Written) {
  return Written.mayContain(link::holderOf(Global)) ||
         llvm::any_of(of(withoutArrays(*Global.Ty)), [&](const Range &Each) {
           return Written.mayContain(Each.Holder);
         });
}

} // namespace mpitidy::analysis
