// Checks a host's unit together with the stored units of its project.

#ifndef MPITIDY_TOOL_PLUGIN_HOSTEDCHECK_H
#define MPITIDY_TOOL_PLUGIN_HOSTEDCHECK_H

#include "checks/support/runner/Analysis.h"
#include "tool/plugin/StoredProject.h"

namespace clang {
class SourceManager;
} // namespace clang

namespace mpitidy::tool {

/// Every position in the result is one of `Sources`, to which the files that
/// notes lead to are added. A fault in another unit is shown at the call that
/// leads to it, and has no fix.
std::vector<checks::Finding> findFaults(ir::Module &Unit,
                                        const StoredProject &Stored,
                                        const checks::AnalysisOptions &Options,
                                        clang::SourceManager &Sources);

} // namespace mpitidy::tool

#endif
