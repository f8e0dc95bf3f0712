// The usual mistakes in summing counts into displacements, and how to find them
// in the text of a function.
//
// The text needs neither the number of processes nor the size of the buffer,
// but shows only a plain loop in the function that makes the call. Where a run
// knows the values, `checks::PrefixSum` finds the same mistakes in them.

#ifndef MPITIDY_LIB_ANALYSIS_PREFIXSUMS_H
#define MPITIDY_LIB_ANALYSIS_PREFIXSUMS_H

#include "lib/ir/Module.h"

#include <optional>
#include <utility>

namespace mpitidy::analysis {

/// The mistake that a program makes in place of `d[i] = d[i - 1] + c[i - 1]`.
enum class SumMistake : std::uint8_t {
  /// `d[i] = c[i]`.
  RepeatsCounts,
  /// `d[i] = c[i - 1]`, which is right for two processes.
  LosesTotal,
  /// `d[i] = d[i - 1] + c[i]`, which is right for equal counts.
  AddsOwnCount,
};

/// For the value `a[i] + b[j]`, returns the two `Index` nodes.
std::optional<std::pair<const ir::Node *, const ir::Node *>>
elementsAddedBy(const ir::Node &Value);

struct BrokenSum {
  SumMistake Is = SumMistake::LosesTotal;
  /// The collective, and the two arrays that it is given.
  const ir::Node *Call = nullptr;
  const ir::Node *Counts = nullptr;
  const ir::Node *Displacements = nullptr;
  /// The store to `d[i]`.
  const ir::Node *Store = nullptr;
};

/// Returns at most one result for each store.
std::vector<BrokenSum> findBrokenSums(const ir::Function &Owner);

} // namespace mpitidy::analysis

#endif
