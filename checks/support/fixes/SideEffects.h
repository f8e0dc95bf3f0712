// A fix must not delete code that does something.

#ifndef MPITIDY_CHECKS_SUPPORT_FIXES_SIDEEFFECTS_H
#define MPITIDY_CHECKS_SUPPORT_FIXES_SIDEEFFECTS_H

#include "checks/support/fixes/Proposal.h"

namespace mpitidy::checks {

bool dropsSideEffect(const Proposal &Fix);

} // namespace mpitidy::checks

#endif
