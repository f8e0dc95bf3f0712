// Decides which headers are parsed once for several units.
//
// Units seldom include their headers in one order. The plan is a tree: its root
// has the headers that all units include, and each branch those that some do.
// A unit is never given a header that it does not include.

#ifndef MPITIDY_TOOL_HEADERS_HEADERPLAN_H
#define MPITIDY_TOOL_HEADERS_HEADERPLAN_H

#include "tool/headers/Inclusions.h"
#include "tool/support/Checkpoints.h"

#include "llvm/ADT/ArrayRef.h"

namespace mpitidy::tool {

struct HeaderPlan {
  /// Plans for units that have one parser setup. Each is a number and its
  /// inclusions.
  void add(llvm::ArrayRef<std::pair<size_t, const Inclusions *>> Units);

  struct Route {
    size_t Unit = 0;
    /// Ranges of `Headers`. It is empty if the unit shares nothing.
    std::deque<Step> Path;
  };

  /// What follows each `#include`.
  std::vector<std::string> Headers;
  /// Those with a common beginning are neighbours.
  std::vector<Route> Routes;
};

} // namespace mpitidy::tool

#endif
