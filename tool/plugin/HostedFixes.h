// Verifies fixes in a host, clang-tidy or clangd, which shows a check only one
// unit.

#ifndef MPITIDY_TOOL_PLUGIN_HOSTEDFIXES_H
#define MPITIDY_TOOL_PLUGIN_HOSTEDFIXES_H

#include "checks/support/api/Finding.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace clang {
class ASTContext;
class Preprocessor;
} // namespace clang

namespace mpitidy::tool {

/// Whether the host is an editor, in which a person picks each fix. Other hosts
/// may apply the fixes on notes unreviewed, with `--fix-notes` or
/// `clang-apply-replacements`.
inline bool HostIsEditor = false;

/// Runs every default check on a unit.
using Analyser = llvm::function_ref<std::vector<checks::Finding>(
    clang::ASTContext &, clang::Preprocessor &)>;

/// Withholds each fix that may affect another file, or that draws a new warning
/// or error when the unit is parsed again with it.
void verifyFixes(llvm::MutableArrayRef<checks::Finding> Findings,
                 clang::Preprocessor &Host, Analyser Analyse);

} // namespace mpitidy::tool

#endif
