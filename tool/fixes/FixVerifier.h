// Checks each fix against the rest of the project, and lints the code again
// with the fix in place.

#ifndef MPITIDY_TOOL_FIXES_FIXVERIFIER_H
#define MPITIDY_TOOL_FIXES_FIXVERIFIER_H

#include "tool/bridge/fixes/Trial.h"
#include "tool/commands/Unit.h"
#include "tool/project/Project.h"
#include "tool/results/LintResult.h"

namespace mpitidy::tool {

class Linter;
class ProjectText;

class FixVerifier {
public:
  /// `Results` has one entry for each unit, from which no finding has been
  /// removed yet.
  FixVerifier(const Project &Sources, llvm::ArrayRef<Unit> Units,
              llvm::ArrayRef<LintResult> Results, Linter &Lint,
              const CommandLine &Args);

  /// Moves to a note each fix that may do harm.
  void verify(LintResult &Linted);

private:
  /// A unit that may be linted again to try a fix.
  struct LintedUnit {
    /// The unit, with every default check on and no header hidden.
    Unit Source;
    std::vector<std::string> Read;
    std::vector<std::string> LinkedWith;
    /// The unit's diagnostics without any fix.
    std::vector<DiagnosticKey> Before;
    /// Whether `Before` also has the findings that the user's options hide.
    bool IsUnfiltered = false;

    [[nodiscard]] bool reads(llvm::StringRef File) const;
  };

  /// Whether some unit reads both files.
  [[nodiscard]] bool areLintedTogether(llvm::StringRef One,
                                       llvm::StringRef Other) const;
  void reviewPartners(Diagnostic &Found, const ProjectText &Text) const;
  void reviewIncluders(Diagnostic &Found, const ProjectText &Text) const;
  [[nodiscard]] bool isShared(llvm::StringRef File) const;
  LintedUnit withoutFilters(const Unit &Source);
  std::vector<LintedUnit *> affectedBy(const EditSet &Edits);
  checks::Objection lintWith(const EditSet &All, const EditSet &New);

  const Project &Sources;
  Linter &Lint;
  const CommandLine &Args;
  std::vector<LintedUnit> LintedUnits;
  /// The units that this run does not report on, and that a fix has affected.
  std::map<const Unit *, LintedUnit> OtherUnits;
  std::map<const FileOptions *, FileOptions> Unfiltered;
};

} // namespace mpitidy::tool

#endif
