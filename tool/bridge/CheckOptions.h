// The keys of `CheckOptions`, and what their values mean.

#ifndef MPITIDY_TOOL_BRIDGE_CHECKOPTIONS_H
#define MPITIDY_TOOL_BRIDGE_CHECKOPTIONS_H

#include "checks/support/runner/Analysis.h"
#include "lib/frontend/clang/ast/Declared.h"

#include "llvm/Support/Error.h"

#include <array>

namespace clang::tidy {
struct ClangTidyOptions;
} // namespace clang::tidy

namespace mpitidy::tool {

/// The option that lists the process counts, as `--np` does.
inline constexpr llvm::StringLiteral ProcessCountsKey =
    "mpi-tidy.ProcessCounts";
inline constexpr llvm::StringLiteral WrappersKey = "mpi-tidy.Wrappers";
inline constexpr llvm::StringLiteral AllocatorsKey = "mpi-tidy.Allocators";
inline constexpr llvm::StringLiteral DeallocatorsKey = "mpi-tidy.Deallocators";
inline constexpr llvm::StringLiteral NoReturnKey = "mpi-tidy.NoReturnFunctions";
/// The option that lists globs, as `--exclude` does.
inline constexpr llvm::StringLiteral ExcludeKey = "mpi-tidy.Exclude";
inline constexpr std::array OptionKeys{ExcludeKey,      ProcessCountsKey,
                                       WrappersKey,     AllocatorsKey,
                                       DeallocatorsKey, NoReturnKey};

/// What a clang-tidy configuration asks of the analysis.
llvm::Expected<checks::AnalysisOptions>
analysisOptions(const clang::tidy::ClangTidyOptions &Options);

llvm::Expected<frontend::DeclaredFunctions>
declaredFunctions(const clang::tidy::ClangTidyOptions &Options);

/// Turns the default checks on. A fix is tried with them all, since it may
/// cause a fault that only a disabled check finds.
checks::AnalysisOptions withDefaultChecks(checks::AnalysisOptions Options);

} // namespace mpitidy::tool

#endif
