// Holds displacements against the running sum of their counts, and repairs the
// usual ways of getting that sum wrong.

#ifndef MPITIDY_CHECKS_SUPPORT_EDITS_PREFIXSUM_H
#define MPITIDY_CHECKS_SUPPORT_EDITS_PREFIXSUM_H

#include "checks/support/api/Check.h"

namespace mpitidy::checks {

class PrefixSum {
public:
  /// The footprint must be placed and complete.
  PrefixSum(const engine::MpiCall &Reached, const engine::Footprint &Touched);

  /// What the blocks take up side by side.
  engine::Integer Bytes = 0;

  [[nodiscard]] bool isRight() const { return Given == Expected; }
  /// The displacements are the counts themselves.
  [[nodiscard]] bool repeatsCounts() const { return Given == Counts; }
  /// The displacements are the running sum of the counts of `Other`.
  [[nodiscard]] bool sumsCountsOf(const PrefixSum &Other) const {
    return Given == Other.Expected;
  }
  /// Each step is the block's own count, not that of the block before.
  [[nodiscard]] bool addsOwnCount() const;

  /// A loop or an algorithm gives them, not a statement for each.
  [[nodiscard]] bool isComputed() const;

  /// Adds the figures and, where one is evident, the repair.
  void explain(Fault &Found, const ir::Syntax &Language) const;

private:
  [[nodiscard]] bool isScaledBy(std::int64_t Factor) const;
  [[nodiscard]] const ir::Node *loopExpression() const;
  [[nodiscard]] ir::Edits rewriteLiterals() const;
  [[nodiscard]] ir::Edits repairLoop(const ir::Syntax &Language) const;
  [[nodiscard]] ir::Edits addSizeOf(const ir::Syntax &Language) const;
  [[nodiscard]] ir::Edits storeBeforeAdding(const ir::Syntax &Language) const;
  [[nodiscard]] ir::Edits
  addPreviousDisplacement(const ir::Syntax &Language) const;
  [[nodiscard]] ir::Edits dropSizeOf(const ir::Syntax &Language) const;
  [[nodiscard]] ir::Edits addPreviousCount(const ir::Syntax &Language) const;

  const engine::MpiCall &Reached;
  const engine::Footprint &Touched;
  std::vector<engine::Operand> Entries;
  std::vector<engine::Integer> Counts;
  std::vector<engine::Integer> Given;
  std::vector<engine::Integer> Expected;
};

} // namespace mpitidy::checks

#endif
