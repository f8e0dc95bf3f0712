// Tells from a unit's errors which headers it lacks.

#ifndef MPITIDY_TOOL_PARSE_MISSINGHEADERS_H
#define MPITIDY_TOOL_PARSE_MISSINGHEADERS_H

#include "tool/commands/Unit.h"
#include "tool/results/LintResult.h"

namespace mpitidy::tool {

void noteMissingHeaders(const Unit &Source, LintResult &Result);

} // namespace mpitidy::tool

#endif
