// Counts how much of a unit's MPI calls the engine resolved, for `--stats`.

#ifndef MPITIDY_CHECKS_SUPPORT_RUNNER_COVERAGE_H
#define MPITIDY_CHECKS_SUPPORT_RUNNER_COVERAGE_H

#include "lib/engine/events/MpiCall.h"
#include "lib/engine/events/Statistics.h"

#include <map>
#include <set>

namespace mpitidy::checks {

class Coverage {
public:
  void observe(const engine::MpiCall &Reached);
  void addTo(engine::Statistics &Stats, const ir::Module &Unit) const;

private:
  /// Why each property of a buffer was unknown in every state. A string is
  /// empty if some state knew the property.
  struct Gaps {
    std::string Element;
    std::string Size;
    std::string Datatype;
  };

  std::set<ir::Position> Sites;
  /// By the call and the position of the argument.
  std::map<std::pair<ir::Position, unsigned>, Gaps> Buffers;
};

} // namespace mpitidy::checks

#endif
