// Writes what a run found, in any format.

#ifndef MPITIDY_TOOL_OUTPUT_REPORT_H
#define MPITIDY_TOOL_OUTPUT_REPORT_H

#include "tool/options/CommandLine.h"
#include "tool/results/LintResult.h"
#include "tool/support/SourceFiles.h"

namespace mpitidy::tool {

struct Report {
  /// The diagnostics are ordered by file and offset.
  llvm::ArrayRef<Diagnostic> Diagnostics;
  /// Why something could not be analysed, a line each.
  llvm::ArrayRef<std::string> Failures;
  SourceFiles &Sources;
  const std::map<CallPlace, checks::CallSite> &Calls;
  /// The lines of the summary.
  llvm::ArrayRef<std::string> Summary;

  /// The indices of the diagnostics, with those of advice last.
  std::vector<size_t> faultsFirst() const;
};

/// Writes to the file of `-o`, or else to standard output.
llvm::Error writeReport(const Report &Run, const CommandLine &Args);

/// Makes a path relative to the top of the project, as CI services expect. A
/// path outside the project stays absolute.
llvm::StringRef projectPath(llvm::StringRef File);

} // namespace mpitidy::tool

#endif
