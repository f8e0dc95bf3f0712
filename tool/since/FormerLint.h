// Lints as much of a revision as bears on today's findings.

#ifndef MPITIDY_TOOL_SINCE_FORMERLINT_H
#define MPITIDY_TOOL_SINCE_FORMERLINT_H

#include "tool/commands/Unit.h"
#include "tool/results/LintResult.h"
#include "tool/since/Revision.h"

namespace mpitidy::tool {

/// The findings among the `Outcomes`, one for each unit, that `Then` had too.
llvm::Expected<std::vector<Diagnostic>>
findOldFindings(const Revision &Then, llvm::ArrayRef<Unit> Units,
                llvm::ArrayRef<LintResult> Outcomes, const CommandLine &Call,
                Console &Out);

} // namespace mpitidy::tool

#endif
