// Lints units with the rest of their project in view.
//
// Every unit of the project is indexed first: parsed once, and kept as a
// summary and as IR. The summaries are then linked, and each unit that is to be
// linted is checked against the result.

#ifndef MPITIDY_TOOL_LINT_LINTER_H
#define MPITIDY_TOOL_LINT_LINTER_H

#include "tool/project/Plan.h"
#include "tool/results/TaskResult.h"

#include <set>

namespace mpitidy::tool {

class Linter {
public:
  /// The plan must outlive this object.
  Linter(const Plan &Planned, const CommandLine &Args, Console &Out)
      : Planned(Planned), Args(Args), Out(Out) {}

  /// Returns one result for each unit. `Texts` stand in for the files on disk,
  /// and offsets refer to those texts. A unit that crashes or hangs gets a
  /// failure. This may be called repeatedly, also on changed copies of the
  /// plan's units.
  std::vector<LintResult> lint(llvm::ArrayRef<Unit> Units,
                               const frontend::Overlay &Texts);

  /// Whether a unit of the file at the real path `Source` reads `File`.
  bool reads(llvm::StringRef Source, llvm::StringRef File) const;
  /// The user's files that the indexed units read.
  std::set<std::string> filesRead() const;

private:
  class Pass;

  struct Indexed {
    std::string File;
    /// The options that decide how it is lowered.
    std::string Declared;
    TaskResult Result;
  };

  const Plan &Planned;
  const CommandLine &Args;
  Console &Out;
  /// The indexes of the files on disk, by `nameOf`.
  llvm::StringMap<Indexed> Indexes;
};

} // namespace mpitidy::tool

#endif
