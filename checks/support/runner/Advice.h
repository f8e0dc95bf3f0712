// Tells advice from faults.

#ifndef MPITIDY_CHECKS_SUPPORT_RUNNER_ADVICE_H
#define MPITIDY_CHECKS_SUPPORT_RUNNER_ADVICE_H

#include "checks/support/verdicts/Evidence.h"
#include "lib/link/Linker.h"

namespace mpitidy::checks {

/// Whether the program works in spite of the finding: it is of a check that
/// only advises, or it is a leak that nothing repeats. May load the callers of
/// the function that leaks.
bool isAdvice(const Candidate &Reported, link::Linker &Link);

} // namespace mpitidy::checks

#endif
