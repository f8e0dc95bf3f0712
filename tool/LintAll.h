// Lints all the units of a plan, side by side.

#ifndef MPITIDY_TOOL_LINTALL_H
#define MPITIDY_TOOL_LINTALL_H

#include "tool/Console.h"
#include "tool/Outcome.h"
#include "tool/Plan.h"

namespace mpitidy::tool {

/// A unit that crashes or hangs is among the failures.
Outcome lintAll(Plan &Planned, const CommandLine &Call, Console &Out);

} // namespace mpitidy::tool

#endif
