// Parses one unit and runs the checks on it.

#ifndef MPITIDY_TOOL_LINT_LINT_H
#define MPITIDY_TOOL_LINT_LINT_H

#include "tool/cache/Inputs.h"
#include "tool/commands/Unit.h"
#include "tool/options/CommandLine.h"
#include "tool/results/LintResult.h"
#include "tool/support/OverlaidFiles.h"

namespace mpitidy::tool {

/// Lints a unit and prints nothing. The unit's front end, if it has one, must
/// already read from `Disk`.
LintResult lint(const Unit &Source, const OverlaidFiles &Disk,
                const Inspection &Inspect, InputLog *Inputs = nullptr);

} // namespace mpitidy::tool

#endif
