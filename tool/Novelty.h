// Leaves only the findings that are new, by a baseline or by Git.

#ifndef MPITIDY_TOOL_NOVELTY_H
#define MPITIDY_TOOL_NOVELTY_H

#include "tool/Baseline.h"
#include "tool/Changes.h"
#include "tool/CommandLine.h"
#include "tool/Console.h"
#include "tool/Project.h"

namespace mpitidy::tool {

/// How many findings were left out.
struct OldFindings {
  size_t InBaseline = 0;
  size_t OnUnchangedLines = 0;
};

class Novelty {
public:
  /// Comes before the analysis, so that a wrong name costs no time.
  static llvm::Expected<Novelty> prepare(const CommandLine &Call,
                                         const Project &Linted);

  /// Writes the baseline if one is wanted. Compile errors always stay, and so
  /// does any finding whose age cannot be told.
  OldFindings removeOld(Outcome &Linted, SourceFiles &Sources, Console &Out);

private:
  std::optional<std::string> NewBaseline;
  std::optional<Baseline> Known;
  std::optional<Changes> Changed;
};

} // namespace mpitidy::tool

#endif
