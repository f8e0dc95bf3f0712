// Joins the checks to clang-tidy's configuration and diagnostics.

#ifndef MPITIDY_TOOL_BRIDGE_TIDYBRIDGE_H
#define MPITIDY_TOOL_BRIDGE_TIDYBRIDGE_H

#include "checks/Analysis.h"

#include "llvm/Support/Error.h"

namespace clang {
class SourceManager;
namespace tidy {
class ClangTidyContext;
struct ClangTidyOptions;
} // namespace tidy
} // namespace clang

namespace mpitidy::tool {

/// The key in `CheckOptions` that does what `--np` does.
inline constexpr llvm::StringLiteral ProcessCountsKey =
    "mpi-tidy.ProcessCounts";

/// What a clang-tidy configuration asks of the analysis.
llvm::Expected<checks::AnalysisOptions>
analysisOptions(const clang::tidy::ClangTidyOptions &Options);

/// Reports a finding as a `ClangTidyCheck` of its name would, so that `NOLINT`
/// and the header filters apply to it.
void report(const checks::Finding &Found, const clang::SourceManager &Sources,
            clang::tidy::ClangTidyContext &Context);

} // namespace mpitidy::tool

#endif
