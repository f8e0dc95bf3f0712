// The last words of a run.

#ifndef MPITIDY_TOOL_OUTPUT_SUMMARY_H
#define MPITIDY_TOOL_OUTPUT_SUMMARY_H

#include "tool/project/Plan.h"
#include "tool/results/LintResult.h"
#include "tool/since/NewFindings.h"

namespace mpitidy::tool {

/// "skipped 3 files (1 CUDA, 2 Fortran)", or empty.
std::string describeSkipped(const Plan &Planned);

/// Says what was guessed and what was left out, in a line each. Unless
/// `InFull`, the lines are few and short however large the project is.
void reportLimits(const Plan &Planned, const LintResult &Linted, bool InFull,
                  const Console &Out);

/// One line: what was found, fixed, suppressed and skipped.
std::string summarize(const Plan &Planned, const LintResult &Linted,
                      OldFindings Old, size_t FindingsFixed);

/// The engine's counters, and where the time went.
void printStatistics(const LintResult &Linted, Seconds Elapsed,
                     llvm::raw_ostream &Out);

} // namespace mpitidy::tool

#endif
