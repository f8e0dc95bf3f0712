// The findings that a project has accepted for now.

#ifndef MPITIDY_TOOL_RESULTS_BASELINE_H
#define MPITIDY_TOOL_RESULTS_BASELINE_H

#include "tool/results/LintResult.h"
#include "tool/support/SourceFiles.h"

namespace mpitidy::tool {

class Baseline {
public:
  static llvm::Expected<Baseline> load(llvm::StringRef File);

  /// Replaces the file with one that records all the findings.
  static llvm::Error write(llvm::StringRef File,
                           llvm::ArrayRef<Diagnostic> Diagnostics,
                           SourceFiles &Sources);

  /// Removes the findings that the baseline records, at most one for each
  /// entry, and uses up those entries. Returns how many were removed.
  size_t removeKnown(std::vector<Diagnostic> &Diagnostics,
                     SourceFiles &Sources);

  struct Leftover {
    /// The real path.
    std::string File;
    std::string Check;
    /// Without white space.
    std::string Code;
  };
  /// The entries that no finding has used up.
  std::vector<Leftover> leftovers() const;

private:
  /// Identifies a fault by its file, check, code and callers. Line numbers and
  /// messages are left out, because edits and new releases change them.
  using Fault = std::tuple<std::string, std::string, std::string, std::string>;

  /// The folder that the entries' paths are relative to.
  std::string Folder;
  /// For each entry, a hash of the lines around it.
  std::map<Fault, std::vector<std::string>> Contexts;
};

} // namespace mpitidy::tool

#endif
