// Joins the checks to clang-tidy's diagnostics.

#ifndef MPITIDY_TOOL_BRIDGE_TIDYBRIDGE_H
#define MPITIDY_TOOL_BRIDGE_TIDYBRIDGE_H

#include "checks/support/runner/Analysis.h"

#include "clang/Basic/SourceLocation.h"

namespace clang {
class FixItHint;
class LangOptions;
class SourceManager;
namespace tidy {
class ClangTidyContext;
} // namespace tidy
} // namespace clang

namespace mpitidy::tool {

/// Reports a finding as a `ClangTidyCheck` of its name would, so that `NOLINT`
/// and the header filters apply to it. If a `NOLINT` silences it, returns the
/// places where such a comment counts.
std::vector<clang::SourceLocation>
report(const checks::Finding &Found, const clang::SourceManager &Sources,
       clang::tidy::ClangTidyContext &Context);

/// Turns the edits into disjoint replacements of characters. Returns none if
/// any edit cannot be made.
std::vector<clang::FixItHint> hintsFor(const ir::Edits &Fix,
                                       const clang::SourceManager &Sources,
                                       const clang::LangOptions &Language);

} // namespace mpitidy::tool

#endif
