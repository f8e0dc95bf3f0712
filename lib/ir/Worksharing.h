// The operands by which regions describe a worksharing construct.
//
// The outermost `Scope` of a loop, of `sections` and of `single` has two
// literals: whether a barrier follows, and the schedule. `Results` has an
// operand if threads store them with no barrier to follow, as those of a
// reduction with `nowait`.

#ifndef MPITIDY_LIB_IR_WORKSHARING_H
#define MPITIDY_LIB_IR_WORKSHARING_H

#include "lib/ir/Threads.h"

namespace mpitidy::ir {

/// Any thread may take any part.
constexpr std::int64_t DynamicSchedule = -1;
/// A static schedule with no chunk size, or with one that is not a constant. A
/// positive schedule is a static one's chunk size.
constexpr std::int64_t BlockSchedule = 0;

/// Whether the threads of a team share the loop's iterations.
inline bool isSharedLoop(const Node &Loop) {
  return Loop.is(NodeKind::Loop) && isRegion(Loop.operand(1)) &&
         is(Loop.operand(1).operand(0), ThreadOperation::Iteration);
}

} // namespace mpitidy::ir

#endif
