// Decides whether all that depends on a fix is in view, as far as the IR of one
// unit can tell. The finding's `Premises` say what is left for the tool.

#ifndef MPITIDY_CHECKS_SUPPORT_FIXES_FIXREVIEW_H
#define MPITIDY_CHECKS_SUPPORT_FIXES_FIXREVIEW_H

#include "checks/support/fixes/Partners.h"
#include "checks/support/fixes/Reliance.h"

namespace mpitidy::checks {

/// The facts that the runs have shown about the unit's calls.
struct Observations {
  explicit Observations(const ir::Module &Unit) : Messages(Unit) {}

  Partners Messages;
  Reliance Text;
};

/// Gives each of the faults that are `Reported` the edits of its partners, and
/// moves a fix to a note if code out of view may depend on the edited text.
/// `All` also has the repeats of those faults.
void reviewFixes(const ir::Module &Unit, const Observations &Seen,
                 llvm::MutableArrayRef<Candidate> Reported,
                 llvm::ArrayRef<Candidate> All);

} // namespace mpitidy::checks

#endif
