// One fault's edits, and what the review has found out about them.

#ifndef MPITIDY_CHECKS_SUPPORT_FIXES_PROPOSAL_H
#define MPITIDY_CHECKS_SUPPORT_FIXES_PROPOSAL_H

#include "checks/support/fixes/Partners.h"
#include "checks/support/verdicts/Evidence.h"

#include "llvm/ADT/SetVector.h"

namespace mpitidy::checks {

struct Proposal {
  const ir::Module *In = nullptr;
  Candidate *Of = nullptr;
  ir::Edits Edits;
  /// The terms of messages that the edits change.
  llvm::SmallSetVector<std::pair<const Side *, Term>, 4> Changes;
  Objection Against;
  FixPremises Premises;

  [[nodiscard]] const ir::Module &unit() const { return *In; }
  [[nodiscard]] const Fault &fault() const { return Of->Found; }

  /// Records an objection if it lowers the trust in the fix further.
  void object(Applicability Left, std::string Check) {
    if (Left > Against.Left)
      Against = {Left, Against.Check.empty()
                           ? std::move(Check)
                           : Against.Check + ", and " + Check};
  }

  [[nodiscard]] bool encloses(ir::Range Outer, ir::Range Inner) const {
    const ir::Syntax &Syntax = *In->Syntax;
    return Outer && Inner &&
           Syntax.shownAt(Outer.Begin) <= Syntax.shownAt(Inner.Begin) &&
           Syntax.shownAt(Inner.End) <= Syntax.shownAt(Outer.End);
  }
  [[nodiscard]] bool overlaps(const ir::Edit &Change, ir::Range Text) const {
    return encloses(Text, Change.Where) ||
           (Change.How == ir::Edit::Place::Instead &&
            encloses(Change.Where, Text));
  }
  /// Where the node is, in words for a note.
  [[nodiscard]] std::string line(const ir::Node &At) const {
    return In->Syntax->line(At.Where.Begin, fault().Where.Begin);
  }
};

} // namespace mpitidy::checks

#endif
