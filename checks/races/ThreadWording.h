// The phrases that the checks of threads share.

#ifndef MPITIDY_CHECKS_RACES_THREADWORDING_H
#define MPITIDY_CHECKS_RACES_THREADWORDING_H

#include "checks/support/api/Check.h"
#include "lib/ir/Threads.h"

namespace mpitidy::checks {

/// Notes which threads run the code of the construct, unless that is null.
inline void noteThreads(Fault &Found, const ir::Node *Construct) {
  if (!Construct)
    return;
  switch (ir::threadOperationOf(*Construct)) {
  case ir::ThreadOperation::Parallel:
    Found.note(Construct->Where, "the team of threads begins here");
    break;
  case ir::ThreadOperation::Single:
    Found.note(Construct->Where,
               "any one thread of the team runs this 'single' region");
    break;
  case ir::ThreadOperation::Section:
    Found.note(Construct->Where, "any thread of the team may run this section");
    break;
  case ir::ThreadOperation::Iteration:
    Found.note(Construct->Where,
               "the threads of the team share the iterations of this loop");
    break;
  case ir::ThreadOperation::Task:
    Found.note(Construct->Where,
               "any thread of the team may run this task, now or later");
    break;
  default:
    Found.note(Construct->Where, "the thread is started here");
  }
}

} // namespace mpitidy::checks

#endif
