#include "tool/lint/SharedFunctions.h"

using namespace llvm;

namespace mpitidy::tool {

void SharedFunctions::add(unsigned Unit, const FileOptions *Options,
                          bool IsLinted) {
  // A program may give a function other callees and facts than its rivals do.
  if (Whole.entryOf(Unit))
    return;
  const ArrayRef<std::uint64_t> Build = Whole.units()[Unit].Affinities;
  std::vector<ir::SymbolId> &Own = Left[Unit];
  for (const link::Definition *Each : Whole.definitionsIn(Unit))
    if (Each->IsShared && Each->isWorthChecking() &&
        !Taken
             .insert({Each, Options, Build[0], Build[1], IsLinted,
                      Whole.isUsedIn(Unit, *Each)})
             .second)
      Own.push_back(Each->Own.Symbol);
  sort(Own);
}

ArrayRef<ir::SymbolId> SharedFunctions::leftBy(unsigned Unit) const {
  const auto Found = Left.find(Unit);
  return Found == Left.end() ? ArrayRef<ir::SymbolId>()
                             : ArrayRef(Found->second);
}

void SharedFunctions::noteCheck(unsigned Unit, const TaskResult &Done) {
  InDoubt.insert_range(Done.Implicated);
  if (Done.Linted.Failures.empty())
    return;
  for (const link::Definition *Each : Whole.definitionsIn(Unit))
    if (!binary_search(leftBy(Unit), Each->Own.Symbol))
      InDoubt.insert(Each->Own.Symbol);
}

std::vector<unsigned> SharedFunctions::reconsider() {
  std::vector<unsigned> Again;
  for (auto &[Unit, Symbols] : Left)
    if (std::erase_if(
            Symbols, [&](ir::SymbolId Each) { return InDoubt.contains(Each); }))
      Again.push_back(Unit);
  return Again;
}

} // namespace mpitidy::tool
