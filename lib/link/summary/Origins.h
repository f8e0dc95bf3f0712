// Tells which functions of different units are copies of each other.

#ifndef MPITIDY_LIB_LINK_SUMMARY_ORIGINS_H
#define MPITIDY_LIB_LINK_SUMMARY_ORIGINS_H

#include "lib/link/summary/Summary.h"

namespace mpitidy::link {

/// Sets the `Text` and the `Origin` of each function of the unit's summary.
void setOrigins(const ir::Module &Unit, UnitSummary &Summary);

} // namespace mpitidy::link

#endif
