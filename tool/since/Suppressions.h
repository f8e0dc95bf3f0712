// Finds the `NOLINT` comments, baseline entries and globs that silence nothing.

#ifndef MPITIDY_TOOL_SINCE_SUPPRESSIONS_H
#define MPITIDY_TOOL_SINCE_SUPPRESSIONS_H

#include "tool/options/Exclusions.h"
#include "tool/project/Plan.h"
#include "tool/results/Baseline.h"

#include <set>

namespace mpitidy::tool {

/// Calls a suppression unused only if this run would have had its finding.
class Suppressions {
public:
  /// `Results` has one entry for each of the plan's units. The plan and the
  /// exclusions must outlive this object.
  Suppressions(const Plan &Planned, llvm::ArrayRef<LintResult> Results,
               Exclusions &Excluded, const CommandLine &Args);

  /// A line for each name of ours that is misspelt or unused in a `NOLINT`.
  std::vector<std::string> describeComments(const LintResult &Linted,
                                            SourceFiles &Sources) const;
  /// A line for each `--exclude` that fits no file of the project.
  std::vector<std::string> describeExclusions() const;
  /// Tells whether an entry that no finding has used can never be used. The
  /// arguments must outlive the result.
  std::function<bool(const Baseline::Leftover &)>
  staleTest(const LintResult &Linted, SourceFiles &Sources) const;

private:
  [[nodiscard]] bool wouldReport(const std::string &File,
                                 llvm::StringRef Check) const;

  const Plan &Planned;
  Exclusions &Excluded;
  /// The real paths of the files that the linted units read, and of their main
  /// files.
  std::set<std::string> Read;
  std::set<std::string> MainFiles;
  /// The options of all the units in view.
  std::set<const FileOptions *> Options;
  /// All callers were in view, and were checked as a plain run checks them.
  bool IsWhole = false;
  /// The run is of some files only, as a commit hook's or a shard's is.
  bool NamesFiles = false;
};

/// A line that names the stale entries, or none.
std::vector<std::string>
describeStale(llvm::ArrayRef<Baseline::Leftover> Entries,
              Baseline::StaleTest IsStale, bool InFull);

} // namespace mpitidy::tool

#endif
