// Withholds a fix that would break code which is right as it stands.

#ifndef MPITIDY_CHECKS_SUPPORT_FIXGUARD_H
#define MPITIDY_CHECKS_SUPPORT_FIXGUARD_H

#include "checks/support/Visit.h"

#include "llvm/ADT/SmallPtrSet.h"

#include <set>
#include <unordered_map>

namespace mpitidy::checks {

class FixGuard {
public:
  /// Records what source text the call relies on, and who its partners may be.
  void observe(const engine::Call &Reached);

  /// Whether every call that the fix bears on needs that same fix.
  [[nodiscard]] bool isSafe(const Verdict &Fixing,
                            llvm::ArrayRef<Verdict> All) const;

private:
  /// One side of a message or of a collective.
  struct Side {
    const ir::Node *Site;
    const mpi::Procedure *Called;
    const mpi::Constant *Basic;
    bool Sends;
    std::optional<std::int64_t> Tag;
    auto operator<=>(const Side &) const = default;
  };

  void relyOn(const engine::Operand &Used, const Context *User);
  void relyOn(const engine::Datatype &Used, const Context *User);
  [[nodiscard]] bool keepsPartners(const Verdict &Fixing,
                                   llvm::ArrayRef<Verdict> All) const;

  std::set<Context> Contexts;
  std::unordered_map<ir::Position, llvm::SmallPtrSet<const Context *, 2>> Users;
  std::set<Side> Sides;
};

} // namespace mpitidy::checks

#endif
