#include "lib/engine/races/Repetition.h"

#include "lib/ir/Search.h"
#include "lib/link/summary/Endings.h"

namespace mpitidy::engine {

std::vector<Repetition> loopsAround(const Place &Where) {
  std::vector<Repetition> Loops;
  for (const ir::Node *Site : llvm::reverse(Where))
    if (Site->Owner && Site->Owner->Body)
      ir::forEachNode(*Site->Owner->Body, [&](const ir::Node &Each) {
        if (link::isRepeating(Each) && ir::contains(Each, *Site))
          Loops.push_back({&Each, Site});
      });
  std::ranges::reverse(Loops);
  return Loops;
}

bool comesFirstIn(const ir::Node &Loop, const Place &One, const Place &Other) {
  auto IsInLoop = [&](const ir::Node *Site) {
    return ir::contains(Loop, *Site);
  };
  const auto Parting = llvm::mismatch(llvm::reverse(One), llvm::reverse(Other));
  if (llvm::none_of(One, IsInLoop) || llvm::none_of(Other, IsInLoop) ||
      Parting.first == One.rend() || Parting.second == Other.rend())
    return false;
  const ir::Node *Own = *Parting.first;
  const ir::Node *First = nullptr;
  ir::anyNode(*Own->Owner->Body, [&](const ir::Node &Each) {
    First = &Each;
    return First == Own || First == *Parting.second;
  });
  return First == Own;
}

} // namespace mpitidy::engine
