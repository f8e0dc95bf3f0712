// What is kept of one state of one call, once the checks have seen it.

#ifndef MPITIDY_CHECKS_SUPPORT_VERDICTS_VERDICT_H
#define MPITIDY_CHECKS_SUPPORT_VERDICTS_VERDICT_H

#include "checks/support/api/Check.h"

#include <vector>

namespace mpitidy::checks {

using Context = engine::Place;

inline Context contextOf(const engine::MpiCall &Reached) {
  return Reached.Context.placeOf(Reached.Site);
}

/// A fault that the reporting rules have let through.
struct Verdict {
  Context Where;
  Fault Found;
  /// Faults of one group at one call are taken for one.
  unsigned Group = 0;
  /// The process count that shows it, or 0 if any does.
  int Processes = 0;
  bool NeedsInput = false;
  /// It takes all ranks to run a helper, which a whole program may refute.
  bool AssumesAllRanks = false;
  /// Other states of the same call need the code as it is.
  bool FixIsDisputed = false;
};

} // namespace mpitidy::checks

#endif
