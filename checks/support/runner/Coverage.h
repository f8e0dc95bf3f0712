// Records how much the runs of a unit knew of each MPI call.

#ifndef MPITIDY_CHECKS_SUPPORT_RUNNER_COVERAGE_H
#define MPITIDY_CHECKS_SUPPORT_RUNNER_COVERAGE_H

#include "checks/support/api/CallSite.h"
#include "lib/engine/events/Observer.h"
#include "lib/engine/events/Statistics.h"

#include "llvm/ADT/MapVector.h"

#include <map>

namespace mpitidy::checks {

class Coverage {
public:
  /// By the position of the call and the procedure's name.
  using Sites = std::map<std::pair<ir::Position, std::string>, CallSite>;

  void observe(const engine::MpiCall &Reached);
  void observe(const engine::World &Finished);
  /// Returns the unit's own calls, reached or not, and those of the functions
  /// that it has loaded from other units. Counts the former in `Stats`.
  Sites conclude(const ir::Module &Unit, engine::Statistics &Stats) const;

private:
  /// The instantiations of one call are apart until the end.
  llvm::MapVector<const ir::Node *, CallSite> Seen;
};

} // namespace mpitidy::checks

#endif
