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
  /// The plan must outlive this object. The first call of `lint` must be for
  /// the plan's own units, with no `Texts`. An editor's `Unsaved` texts count
  /// as the files on disk.
  Linter(const Plan &Planned, const CommandLine &Args, Console &Out,
         frontend::Overlay Unsaved = {})
      : Planned(Planned), Unsaved(std::move(Unsaved)), Args(Args), Out(Out) {}

  /// Returns one result for each unit. `Texts` stand in for the files on disk,
  /// and offsets refer to those texts. A unit that crashes or hangs gets a
  /// failure. This may be called repeatedly, also on changed copies of the
  /// plan's units.
  std::vector<LintResult> lint(llvm::ArrayRef<Unit> Units,
                               const frontend::Overlay &Texts) {
    return lint(Units, Texts, Planned);
  }
  /// Has the units of `Around` in view, in place of the plan's.
  std::vector<LintResult> lint(llvm::ArrayRef<Unit> Units,
                               const frontend::Overlay &Texts,
                               const Plan &Around);

  /// The plan's units, linted or not, whose code reads one of the files or
  /// calls into code that does, and that have something to check.
  std::vector<const Unit *>
  dependentsOf(const std::set<std::string> &Files) const;

  /// Whether a unit of the file at the real path `Source` reads `File`.
  bool reads(llvm::StringRef Source, llvm::StringRef File) const;
  /// The user's files that the indexed units read.
  std::set<std::string> filesRead() const;

  /// How many times a unit has been parsed.
  size_t parses() const { return Parses; }

  const Plan &Planned;
  const frontend::Overlay Unsaved;
  /// Is shown the first results when only the checks of callers remain, which
  /// may take far longer than those of the plan's own units.
  std::function<void(llvm::ArrayRef<LintResult>)> BeforeCallers;

private:
  class Pass;

  struct Indexed {
    std::string File;
    /// The options that decide how it is lowered.
    std::string Declared;
    TaskResult Result;
  };

  const CommandLine &Args;
  Console &Out;
  /// The indexes of the files on disk, by `nameOf`.
  llvm::StringMap<Indexed> Indexes;
  /// The project as it is on disk, and the unit and the index of each member.
  std::unique_ptr<link::Project> Linked;
  std::vector<std::pair<const Unit *, const TaskResult *>> LinkedUnits;
  size_t Parses = 0;
};

} // namespace mpitidy::tool

#endif
