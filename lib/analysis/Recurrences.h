// Finds loops that are meant to sum counts into displacements, and do not.
//
// It reads the function's text and not a run, so it needs neither the number of
// processes nor the size of the buffer.

#ifndef MPITIDY_LIB_ANALYSIS_RECURRENCES_H
#define MPITIDY_LIB_ANALYSIS_RECURRENCES_H

#include "lib/ir/Module.h"

namespace mpitidy::analysis {

struct BrokenSum {
  enum class Kind : std::uint8_t {
    /// `d[i] = c[i - 1]`, or `c[i]`.
    LosesTotal,
    /// `d[i] = d[i - 1] + c[i]`, for counts that the ranks have sent.
    AddsOwnCount,
  };

  Kind Is = Kind::LosesTotal;
  const ir::Node *Call = nullptr;
  const ir::Node *Counts = nullptr;
  const ir::Node *Displacements = nullptr;
  const ir::Node *Store = nullptr;
  /// With two blocks, the first count is the whole sum.
  bool SuitsTwo = false;
};

std::vector<BrokenSum> findBrokenSums(const ir::Function &Owner);

} // namespace mpitidy::analysis

#endif
