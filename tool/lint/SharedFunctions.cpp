#include "tool/lint/SharedFunctions.h"

#include "llvm/ADT/StableHashing.h"

using namespace llvm;

namespace mpitidy::tool {

using Digests = DenseMap<const link::Definition *, std::uint64_t>;

/// A hash of the function and of all that it calls within the unit.
static std::uint64_t digestOf(const link::Definition &Root, unsigned Unit,
                              const link::Project &Whole, Digests &Known,
                              unsigned Depth = 0) {
  // No run follows calls this deep.
  constexpr unsigned Deepest = 64;
  if (const auto [Entry, IsNew] = Known.try_emplace(&Root, Root.Own.Origin);
      !IsNew || Depth > Deepest)
    return Entry->second;
  std::uint64_t Hash = Root.Own.Origin;
  for (const link::CallSummary &Call : Root.Own.Calls)
    if (const link::Definition *Callee = Whole.definedIn(Unit, Call.Callee))
      Hash = stable_hash_combine(
          Hash, digestOf(*Callee, Unit, Whole, Known, Depth + 1));
  return Known[&Root] = Hash;
}

void SharedFunctions::add(unsigned Unit, const FileOptions *Options,
                          bool IsLinted) {
  // A program may give a function other callees and facts than its rivals do.
  if (Whole.entryOf(Unit))
    return;
  const ArrayRef<std::uint64_t> Build = Whole.units()[Unit].Affinities;
  std::vector<ir::SymbolId> &Own = Left[Unit];
  std::map<std::uint64_t, unsigned> Repeats;
  Digests Known;
  for (const link::Definition *Each : Whole.definitionsIn(Unit))
    if (Each->isWorthChecking() && !Each->Own.IsImported &&
        !Taken
             .insert({digestOf(*Each, Unit, Whole, Known),
                      Repeats[Each->Own.Origin]++, Options, Build[0], Build[1],
                      IsLinted, Whole.isUsedIn(Unit, *Each)})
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
  for (const ir::SymbolId Symbol : Done.Implicated)
    if (const link::Definition *Each = Whole.definedIn(Unit, Symbol))
      InDoubt.insert(Each->Own.Origin);
  if (Done.Linted.Failures.empty())
    return;
  for (const link::Definition *Each : Whole.definitionsIn(Unit))
    if (!binary_search(leftBy(Unit), Each->Own.Symbol))
      InDoubt.insert(Each->Own.Origin);
}

std::vector<unsigned> SharedFunctions::reconsider() {
  std::vector<unsigned> Again;
  for (auto &[Unit, Symbols] : Left)
    if (std::erase_if(Symbols, [&](ir::SymbolId Each) {
          return InDoubt.contains(Whole.definedIn(Unit, Each)->Own.Origin);
        }))
      Again.push_back(Unit);
  return Again;
}

} // namespace mpitidy::tool
