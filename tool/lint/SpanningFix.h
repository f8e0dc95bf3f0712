// Reviews and spells a fix whose check has looked into several units.

#ifndef MPITIDY_TOOL_LINT_SPANNINGFIX_H
#define MPITIDY_TOOL_LINT_SPANNINGFIX_H

#include "lib/link/Linker.h"
#include "tool/units/ParsedUnit.h"

namespace mpitidy::tool {

using LiveUnits = std::map<unsigned, std::unique_ptr<ParsedUnit>>;

/// The units in which a check was made.
struct CheckedUnits {
  const link::Project &Whole;
  link::Linker &Link;
  /// The unit of each member of the project.
  llvm::ArrayRef<const Unit *> Sources;
  const LiveUnits &Live;
};

/// The units whose text bears on the finding's fix: those with its edits, its
/// warning or its notes, and those with calls that may be its partners.
std::vector<unsigned> unitsBehindFix(const checks::Finding &Found,
                                     const link::Linker &Link);

struct SpanningFix {
  /// Empty if the fix cannot be spelled.
  EditSet Edits;
  std::vector<checks::Objection> Against;
  /// These three are for the `Diagnostic`.
  checks::FixPremises Premises;
  std::vector<std::string> SourcesInView;
  bool InBrokenUnit = false;
};

/// Has each unit review the finding's only repair, and spell its own edits. The
/// hashes of the edited files go to `Into`.
SpanningFix reviewInEachUnit(const checks::Finding &Found,
                             const CheckedUnits &Units, LintResult &Into);

} // namespace mpitidy::tool

#endif
