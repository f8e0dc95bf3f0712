// Tells from a unit's errors which headers it lacks.

#ifndef MPITIDY_TOOL_PARSE_MISSINGHEADERS_H
#define MPITIDY_TOOL_PARSE_MISSINGHEADERS_H

#include "tool/results/LintResult.h"
#include "tool/commands/Unit.h"

namespace mpitidy::tool {

void noteMissingHeaders(const Unit &Source, Outcome &Result);

} // namespace mpitidy::tool

#endif
