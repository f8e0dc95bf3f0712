// Records which calls rely on each piece of source text.

#ifndef MPITIDY_CHECKS_SUPPORT_FIXES_RELIANCE_H
#define MPITIDY_CHECKS_SUPPORT_FIXES_RELIANCE_H

#include "checks/support/verdicts/Evidence.h"

#include "llvm/ADT/SmallPtrSet.h"

#include <set>
#include <unordered_map>

namespace mpitidy::checks {

class Reliance {
public:
  void observe(const engine::MpiCall &Reached);

  /// A call that relies on the text which the edit replaces, and has no fault
  /// that the same edit repairs; or null.
  [[nodiscard]] const engine::Place *
  findOtherUser(const ir::Edit &Change, llvm::ArrayRef<Candidate> All) const;

  /// A call that counts, sizes or places the data of `Site` with this datatype,
  /// as `MPI_Get_count` does; or null.
  [[nodiscard]] const ir::Node *findMeasure(const ir::Node &Site,
                                            const mpi::Constant &Old) const;

  /// A call in the function of `Site` that reads a length from a status, with a
  /// datatype other than `New`; or null.
  [[nodiscard]] const ir::Node *findLengthQuery(const ir::Node &Site,
                                                const mpi::Constant *New) const;

  /// Whether a buffer of the call has a type whose size a flag may change.
  [[nodiscard]] bool hasDefaultKind(const ir::Node &Site) const {
    return WithDefaultKinds.contains(&Site);
  }

private:
  void relyOn(const engine::Operand &Used, const engine::Place *User);
  void relyOn(const engine::Datatype &Used, const engine::Place *User);

  std::set<engine::Place> Places;
  std::unordered_map<ir::Position, llvm::SmallPtrSet<const engine::Place *, 2>>
      Users;
  struct Measure {
    const ir::Node *Site;
    const mpi::Constant *Datatype;
    bool IsOfStatus;
    auto operator<=>(const Measure &) const = default;
  };
  std::set<Measure> Measures;
  llvm::SmallPtrSet<const ir::Node *, 8> WithDefaultKinds;
};

} // namespace mpitidy::checks

#endif
