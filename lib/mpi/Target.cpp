#include "lib/mpi/Target.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <tuple>

namespace mpitidy::mpi {

static const Constant &intern(const Constant &Variant) {
  using Key = std::tuple<llvm::StringRef, std::int64_t, std::int64_t>;
  static std::map<Key, Constant> Known;
  static std::mutex Lock;
  const std::scoped_lock Held(Lock);
  return Known
      .try_emplace({Variant.Name, Variant.Size, Variant.Alignment}, Variant)
      .first->second;
}

const Constant &laidOutAs(const Constant &Datatype, const ir::Type &Own) {
  if (Own.Alignment == 0 ||
      (Own.Size == Datatype.Size && Own.Alignment == Datatype.Alignment))
    return Datatype;
  Constant Variant = Datatype;
  Variant.Size = Own.Size;
  Variant.Alignment = Own.Alignment;
  return intern(Variant);
}

const Constant &onTarget(const Constant &Named, const ir::Module &Unit) {
  if (Named.Holds != Content::Pair) {
    const auto Own = Unit.TargetTypes.find(std::string_view(Named.CType));
    return Own == Unit.TargetTypes.end() ? Named
                                         : laidOutAs(Named, *Own->second);
  }
  Constant Both = Named;
  Both.First = &onTarget(*Named.First, Unit);
  Both.Second = &onTarget(*Named.Second, Unit);
  if (Both.First == Named.First && Both.Second == Named.Second)
    return Named;
  Both.Size = Both.First->Size + Both.Second->Size;
  Both.Alignment = std::max(Both.First->Alignment, Both.Second->Alignment);
  return intern(Both);
}

} // namespace mpitidy::mpi
