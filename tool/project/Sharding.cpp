#include "tool/project/Sharding.h"

#include "tool/support/Paths.h"

using namespace llvm;

namespace mpitidy::tool {

void keepShard(Plan &Planned, Shard Part) {
  if (Part.Count == 1)
    return;
  auto NameOf = [](const Unit &Each) {
    return shortPath(realPath(Each.File), projectFolder()).str();
  };
  std::map<std::string, size_t> Numbers;
  for (const Unit &Each : Planned.Units)
    Numbers.try_emplace(NameOf(Each));
  size_t Dealt = 0;
  for (size_t &Number : make_second_range(Numbers))
    Number = Dealt++ % Part.Count + 1;
  for (Unit &Each : std::exchange(Planned.Units, {}))
    (Numbers[NameOf(Each)] == Part.Number ? Planned.Units : Planned.OtherShards)
        .push_back(std::move(Each));
}

} // namespace mpitidy::tool
