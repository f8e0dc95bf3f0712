// Executes `If`. Where the condition is not decided, it takes the arm that the
// scenario names, or else runs both arms and joins them.

#ifndef MPITIDY_LIB_ENGINE_INTERPRETER_BRANCHES_H
#define MPITIDY_LIB_ENGINE_INTERPRETER_BRANCHES_H

#include "lib/engine/interpreter/Jumps.h"

namespace mpitidy::engine {

Value runBranch(Execution &Run, const Jumps &Pending, const ir::Node &If);

} // namespace mpitidy::engine

#endif
