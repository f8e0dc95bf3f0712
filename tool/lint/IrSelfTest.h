// `--verify-ir`: tests a front end and the stored form of the IR on real input.

#ifndef MPITIDY_TOOL_LINT_IRSELFTEST_H
#define MPITIDY_TOOL_LINT_IRSELFTEST_H

#include "checks/support/runner/Analysis.h"
#include "lib/link/project/Project.h"
#include "tool/commands/Unit.h"
#include "tool/results/TaskResult.h"

#include "llvm/Support/Error.h"

namespace mpitidy::tool {

/// Fails unless the module is well formed and, once it has been written and
/// read back, prints the same, takes the engine as many steps and has findings
/// at the same places.
llvm::Error testIr(const ir::Module &Unit, const link::Member &Summarized,
                   const checks::AnalysisOptions &Options);

/// Returns `Whole`, with a failure unless it has the functions and globals of
/// `Shared`. Both are indexes of the unit.
TaskResult testSharing(const TaskResult &Shared, TaskResult Whole,
                       const Unit &Source);

} // namespace mpitidy::tool

#endif
