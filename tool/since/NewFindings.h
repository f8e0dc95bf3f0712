// Leaves only the findings that are new, by a baseline or by Git.

#ifndef MPITIDY_TOOL_SINCE_NEWFINDINGS_H
#define MPITIDY_TOOL_SINCE_NEWFINDINGS_H

#include "tool/commands/Unit.h"
#include "tool/options/CommandLine.h"
#include "tool/project/Project.h"
#include "tool/results/Baseline.h"
#include "tool/since/Revision.h"
#include "tool/support/Console.h"

namespace mpitidy::tool {

class Linter;

/// How many findings were left out.
struct OldFindings {
  size_t InBaseline = 0;
  size_t AtRevision = 0;
};

class NewFindings {
public:
  /// Loads the baseline and finds the revision. Call it before the analysis, so
  /// that a wrong name fails at once.
  static llvm::Expected<NewFindings> prepare(const CommandLine &Args,
                                             const Project &Sources);

  /// Lints the revision of `--since`, and notes which findings it had too.
  /// `Results` has one entry for each unit.
  void compare(llvm::ArrayRef<Unit> Units, llvm::ArrayRef<LintResult> Results,
               Linter &Lint, const CommandLine &Args, Console &Out);

  /// Removes the old findings, and writes the baseline if one is wanted.
  /// Compile errors always stay, as does any finding that is not known to be
  /// old.
  OldFindings removeOld(LintResult &Linted, SourceFiles &Sources,
                        Baseline::StaleTest IsStale, Console &Out);

  /// The entries of the baseline that `removeOld` found no use for.
  std::vector<Baseline::Leftover> leftovers() const {
    return Known ? Known->leftovers() : std::vector<Baseline::Leftover>();
  }

private:
  /// The check and the message, and the places of the finding and its callers.
  using Identity = std::tuple<std::string, std::string,
                              std::vector<std::pair<std::string, unsigned>>>;
  static Identity identify(const Diagnostic &Found);

  std::optional<std::string> NewBaseline;
  std::optional<Baseline> Known;
  std::optional<Revision> Then;
  /// The findings that the revision had too.
  std::multiset<Identity> AtRevision;
};

} // namespace mpitidy::tool

#endif
