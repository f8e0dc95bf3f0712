// Lints the parts of a revision that today's findings may have come from.

#ifndef MPITIDY_TOOL_SINCE_FORMERLINT_H
#define MPITIDY_TOOL_SINCE_FORMERLINT_H

#include "tool/commands/Unit.h"
#include "tool/results/LintResult.h"
#include "tool/since/Revision.h"

namespace mpitidy::tool {

class Linter;

/// Returns the findings in `Results` that the revision `Then` had too.
/// `Results` has one entry for each unit.
llvm::Expected<std::vector<Diagnostic>>
findOldFindings(const Revision &Then, llvm::ArrayRef<Unit> Units,
                llvm::ArrayRef<LintResult> Results, Linter &Lint,
                const CommandLine &Args, Console &Out);

} // namespace mpitidy::tool

#endif
