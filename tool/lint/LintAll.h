// Lints all the units of a plan in parallel.

#ifndef MPITIDY_TOOL_LINT_LINTALL_H
#define MPITIDY_TOOL_LINT_LINTALL_H

#include "lib/frontend/Overlay.h"
#include "tool/commands/Unit.h"
#include "tool/results/LintResult.h"
#include "tool/support/Console.h"

namespace mpitidy::tool {

/// Returns one result for each unit. `Texts` stand in for the files on disk,
/// and offsets refer to those texts. A unit that crashes or hangs gets a
/// failure. This may be called repeatedly, also on changed copies of a plan's
/// units.
std::vector<LintResult> lintEach(llvm::ArrayRef<Unit> Units,
                                 const frontend::Overlay &Texts,
                                 const CommandLine &Args, Console &Out);

} // namespace mpitidy::tool

#endif
