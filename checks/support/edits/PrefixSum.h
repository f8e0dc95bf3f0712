// Compares the displacements that a run has computed with the running sum of
// their counts, and repairs the usual mistakes.

#ifndef MPITIDY_CHECKS_SUPPORT_EDITS_PREFIXSUM_H
#define MPITIDY_CHECKS_SUPPORT_EDITS_PREFIXSUM_H

#include "checks/support/api/Check.h"
#include "lib/analysis/PrefixSums.h"

namespace mpitidy::checks {

class PrefixSum {
public:
  /// The footprint must be placed and complete.
  PrefixSum(const engine::MpiCall &Reached, const engine::Footprint &Touched);

  /// The bytes that the blocks take up side by side.
  engine::Integer Bytes = 0;

  [[nodiscard]] bool isRight() const { return Given == Expected; }
  /// Whether the displacements are what that mistake gives. Equal or zero
  /// counts can fit several mistakes.
  [[nodiscard]] bool shows(analysis::SumMistake Mistake) const;
  /// Whether the displacements are the running sum of the counts of `Other`.
  [[nodiscard]] bool sumsCountsOf(const PrefixSum &Other) const {
    return Given == Other.Expected;
  }

  /// Whether a loop or an algorithm computes the displacements, as opposed to
  /// one statement for each.
  [[nodiscard]] bool isComputed() const;

  /// Adds a note with the values and, where one is evident, the repair.
  void explain(Fault &Found, const ir::Syntax &Syntax) const;

private:
  [[nodiscard]] bool isScaledBy(std::int64_t Factor) const;
  [[nodiscard]] const ir::Node *loopExpression() const;
  [[nodiscard]] ir::Edits rewriteLiterals() const;
  [[nodiscard]] ir::Edits repairLoop(const ir::Syntax &Syntax) const;
  [[nodiscard]] ir::Edits addSizeOf(const ir::Syntax &Syntax) const;
  [[nodiscard]] ir::Edits storeBeforeAdding(const ir::Syntax &Syntax) const;
  [[nodiscard]] ir::Edits
  addPreviousDisplacement(const ir::Syntax &Syntax) const;
  [[nodiscard]] ir::Edits dropSizeOf(const ir::Syntax &Syntax) const;
  [[nodiscard]] ir::Edits addPreviousCount(const ir::Syntax &Syntax) const;

  const engine::MpiCall &Reached;
  const engine::Footprint &Touched;
  std::vector<engine::Operand> Entries;
  std::vector<engine::Integer> Counts;
  std::vector<engine::Integer> Given;
  std::vector<engine::Integer> Expected;
};

} // namespace mpitidy::checks

#endif
