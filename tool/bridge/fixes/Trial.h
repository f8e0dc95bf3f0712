// Analyses the code again with fixes in place, and tells which do harm.

#ifndef MPITIDY_TOOL_BRIDGE_FIXES_TRIAL_H
#define MPITIDY_TOOL_BRIDGE_FIXES_TRIAL_H

#include "checks/support/api/FixPremises.h"

#include "clang/Tooling/Core/Replacement.h"

#include <set>

namespace mpitidy::tool {

/// Edits of which no two overlap or begin at the same offset.
using EditSet = std::set<clang::tooling::Replacement>;

/// Whether `Edits` can be added to `Taken` without a conflict. An edit that is
/// in both is no conflict.
bool fitsInto(const EditSet &Edits, const EditSet &Taken);
/// Applies to `Text` those of the edits that are in `File`.
std::string applyEdits(llvm::StringRef File, llvm::StringRef Text,
                       const EditSet &Edits);

/// Identifies a diagnostic by its check and place. `Check` is empty for a
/// compile error.
struct DiagnosticKey {
  std::string Check;
  std::string File;
  unsigned Offset = 0;
};

/// Returns an objection if `After` has a diagnostic that `Before` lacks,
/// allowing for the offsets that the edits shift.
checks::Objection compare(llvm::ArrayRef<DiagnosticKey> Before,
                          llvm::ArrayRef<DiagnosticKey> After,
                          const EditSet &Edits);

/// Returns the objection to each fix. The fixes are tried together, and by
/// halves if that fails. `Analyse` is given all the edits to apply, and the
/// subset that it has not yet accepted.
std::vector<checks::Objection>
tryFixes(llvm::ArrayRef<EditSet> Fixes,
         llvm::function_ref<checks::Objection(const EditSet &All,
                                              const EditSet &New)>
             Analyse);

} // namespace mpitidy::tool

#endif
