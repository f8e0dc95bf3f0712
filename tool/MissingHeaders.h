// Tells from a unit's errors which headers it lacks.

#ifndef MPITIDY_TOOL_MISSINGHEADERS_H
#define MPITIDY_TOOL_MISSINGHEADERS_H

#include "tool/Outcome.h"
#include "tool/Plan.h"

namespace mpitidy::tool {

void noteMissingHeaders(const Unit &Source, Outcome &Result);

} // namespace mpitidy::tool

#endif
