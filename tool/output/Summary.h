// The summary and the statistics at the end of a run.

#ifndef MPITIDY_TOOL_OUTPUT_SUMMARY_H
#define MPITIDY_TOOL_OUTPUT_SUMMARY_H

#include "tool/project/Plan.h"
#include "tool/results/LintResult.h"
#include "tool/since/NewFindings.h"

namespace mpitidy::tool {

/// Returns a phrase such as "skipped 3 files (1 CUDA, 2 Fortran)", or an empty
/// string if no file was skipped.
std::string describeSkipped(const Plan &Planned);

/// Says what was guessed and what was left out, in a line each. Unless
/// `InFull`, the lines are few and short however large the project is.
std::vector<std::string> describeLimits(const Plan &Planned,
                                        const LintResult &Linted, bool InFull);

/// Unless `InFull`, replaces the end of a long list with a line that counts
/// "more such" `Things`.
std::vector<std::string> shorten(std::vector<std::string> Lines,
                                 llvm::StringRef Things, bool InFull);

/// Says how far the MPI calls were checked, if there are any, and how many
/// findings are advice, if any are. Each takes a line.
std::vector<std::string> describeTotals(const LintResult &Linted);

/// Says in one line what was found, fixed, suppressed and skipped.
std::string summarize(const Plan &Planned, const LintResult &Linted,
                      OldFindings Old, size_t FindingsFixed);

/// Prints the engine's counters and the time of each phase.
void printStatistics(const LintResult &Linted, size_t Parses, Seconds Elapsed,
                     llvm::raw_ostream &Out);

} // namespace mpitidy::tool

#endif
