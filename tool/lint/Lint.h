// Parses one unit and runs the checks on it.

#ifndef MPITIDY_TOOL_LINT_LINT_H
#define MPITIDY_TOOL_LINT_LINT_H

#include "tool/results/LintResult.h"
#include "tool/support/OverlaidFiles.h"
#include "tool/commands/Unit.h"
#include "tool/cache/Inputs.h"

namespace mpitidy::tool {

/// Prints nothing. With `DumpIr` the outcome has the IR in place of findings.
/// The unit's reader must have been given the same files.
Outcome lint(const Unit &Source, const OverlaidFiles &Disk, bool DumpIr,
             InputLog *Inputs = nullptr);

} // namespace mpitidy::tool

#endif
