// Analyses the code again with fixes in place, and tells which do harm.

#ifndef MPITIDY_TOOL_BRIDGE_FIXES_TRIAL_H
#define MPITIDY_TOOL_BRIDGE_FIXES_TRIAL_H

#include "checks/support/api/FixPremises.h"

#include "clang/Tooling/Core/Replacement.h"

#include <set>

namespace mpitidy::tool {

/// No two overlap or begin at one offset.
using EditSet = std::set<clang::tooling::Replacement>;

/// Whether the edits can join the set. One that is in it already can.
bool fitsInto(const EditSet &Edits, const EditSet &Taken);
/// The text of `File` with those of the edits that are in it.
std::string applyEdits(llvm::StringRef File, llvm::StringRef Text,
                       const EditSet &Edits);

/// A finding, or with no `Check` a compile error.
struct Complaint {
  std::string Check;
  std::string File;
  unsigned Offset = 0;
};

/// Objects to the first of those `After` the edits that was not there `Before`.
checks::Objection compare(llvm::ArrayRef<Complaint> Before,
                          llvm::ArrayRef<Complaint> After,
                          const EditSet &Edits);

/// What stands against each fix. `Analyse` is given all the edits to try, and
/// those of them that it has not yet let pass. Fixes are tried together, and by
/// halves if that fails.
std::vector<checks::Objection>
tryFixes(llvm::ArrayRef<EditSet> Fixes,
         llvm::function_ref<checks::Objection(const EditSet &All,
                                              const EditSet &New)>
             Analyse);

} // namespace mpitidy::tool

#endif
