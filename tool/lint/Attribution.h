// Hands each finding of a linked module to the unit that it lies in.

#ifndef MPITIDY_TOOL_LINT_ATTRIBUTION_H
#define MPITIDY_TOOL_LINT_ATTRIBUTION_H

#include "checks/support/runner/Analysis.h"
#include "lib/link/Linker.h"
#include "tool/units/ParsedUnit.h"

namespace mpitidy::tool {

using LiveUnits = std::map<unsigned, std::unique_ptr<ParsedUnit>>;

/// The stored units whose text the findings need.
std::vector<unsigned> unitsToQuote(const checks::AnalysisResult &Found,
                                   const link::Linker &Link,
                                   const link::ModuleStore &Store);

/// Reports each finding under the options of its own unit, which must be live.
/// `Sources` has the unit of each member of the project.
LintResult reportInOwners(std::vector<checks::Finding> Findings,
                          const link::Linker &Link,
                          llvm::ArrayRef<const Unit *> Sources,
                          const LiveUnits &Live);

} // namespace mpitidy::tool

#endif
