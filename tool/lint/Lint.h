// Parses one unit and runs the checks on it.

#ifndef MPITIDY_TOOL_LINT_LINT_H
#define MPITIDY_TOOL_LINT_LINT_H

#include "tool/cache/Inputs.h"
#include "tool/commands/Unit.h"
#include "tool/options/CommandLine.h"
#include "tool/results/LintResult.h"
#include "tool/support/OverlaidFiles.h"

namespace mpitidy::tool {

/// Prints nothing.  The unit's reader must have been given the same files.
LintResult lint(const Unit &Source, const OverlaidFiles &Disk,
                const Inspection &Inspect, InputLog *Inputs = nullptr);

} // namespace mpitidy::tool

#endif
