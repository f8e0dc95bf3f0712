// Has a function of a header checked in one unit, and not in all that have it.
//
// If something is found in it, all of them check it after all: each may word
// the finding differently, and has a say in its fix.

#ifndef MPITIDY_TOOL_LINT_SHAREDFUNCTIONS_H
#define MPITIDY_TOOL_LINT_SHAREDFUNCTIONS_H

#include "tool/options/Configuration.h"
#include "tool/results/TaskResult.h"

#include <set>

namespace mpitidy::tool {

class SharedFunctions {
public:
  explicit SharedFunctions(const link::Project &Whole) : Whole(Whole) {}

  /// Adds a unit that is to be checked. The first that has a function checks
  /// it.
  void add(unsigned Unit, const FileOptions *Options, bool IsLinted);
  /// The sorted functions that others check in the unit's place.
  [[nodiscard]] llvm::ArrayRef<ir::SymbolId> leftBy(unsigned Unit) const;

  void noteCheck(unsigned Unit, const TaskResult &Done);
  /// Returns the units that must check more than they have, in the light of the
  /// checks so far.
  std::vector<unsigned> reconsider();

private:
  /// A function's digest, how often its unit has had its origin, and all that
  /// could make two checks of it differ.
  using Setting = std::tuple<std::uint64_t, unsigned, const FileOptions *,
                             std::uint64_t, std::uint64_t, unsigned, unsigned>;

  const link::Project &Whole;
  llvm::DenseSet<Setting> Taken;
  std::map<unsigned, std::vector<ir::SymbolId>> Left;
  /// The origins of the functions that every unit is to check.
  std::set<std::uint64_t> InDoubt;
};

} // namespace mpitidy::tool

#endif
