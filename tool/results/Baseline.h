// The findings that a project has accepted for now.

#ifndef MPITIDY_TOOL_RESULTS_BASELINE_H
#define MPITIDY_TOOL_RESULTS_BASELINE_H

#include "tool/results/LintResult.h"
#include "tool/support/SourceFiles.h"

namespace mpitidy::tool {

class Baseline {
public:
  static llvm::Expected<Baseline> load(llvm::StringRef File);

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

  using StaleTest = llvm::function_ref<bool(const Leftover &)>;
  /// Records the findings in the file. Its other entries stay unless they are
  /// stale, since this run may have seen only a part of the project.
  static llvm::Error write(llvm::StringRef File,
                           llvm::ArrayRef<Diagnostic> Diagnostics,
                           SourceFiles &Sources, StaleTest IsStale);

  struct Entry {
    std::string File;
    std::string Check;
    std::string Code;
    /// A hash of the lines around it.
    std::string Context;
    std::string Callers;
    std::string Message;
  };

private:
  [[nodiscard]] Leftover describe(const Entry &Left) const;

  /// Identifies a fault by its file, check, code and callers. Line numbers and
  /// messages are left out, because edits and new releases change them.
  using Fault = std::tuple<std::string, std::string, std::string, std::string>;

  /// The folder that the entries' paths are relative to.
  std::string Folder;
  std::map<Fault, std::vector<Entry>> Unused;
};

} // namespace mpitidy::tool

#endif
