// Lints all the units of a plan, side by side.

#ifndef MPITIDY_TOOL_LINT_LINTALL_H
#define MPITIDY_TOOL_LINT_LINTALL_H

#include "lib/frontend/Overlay.h"
#include "tool/commands/Unit.h"
#include "tool/results/LintResult.h"
#include "tool/support/Console.h"

namespace mpitidy::tool {

/// One outcome for each unit, as if the files had the `Texts`: its offsets are
/// into those. A unit that crashes or hangs has a failure. The units may be
/// changed copies of a plan's, and it may be called any number of times.
std::vector<LintResult> lintEach(llvm::ArrayRef<Unit> Units,
                                 const frontend::Overlay &Texts,
                                 const CommandLine &Call, Console &Out);

} // namespace mpitidy::tool

#endif
