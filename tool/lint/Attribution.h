// Hands each finding of a linked module to the unit that it lies in.

#ifndef MPITIDY_TOOL_LINT_ATTRIBUTION_H
#define MPITIDY_TOOL_LINT_ATTRIBUTION_H

#include "checks/support/runner/Analysis.h"
#include "tool/lint/SpanningFix.h"

namespace mpitidy::tool {

/// The stored units whose text the findings need.
std::vector<unsigned> unitsToQuote(const checks::AnalysisResult &Found,
                                   const CheckedUnits &Units);

/// Reports each finding under the options of its own unit, which must be live.
LintResult reportInOwners(std::vector<checks::Finding> Findings,
                          const CheckedUnits &Units);

/// Gives each call the place that it has in every unit.
std::map<CallPlace, checks::CallSite>
locateCalls(const checks::AnalysisResult &Found, const CheckedUnits &Units);

} // namespace mpitidy::tool

#endif
