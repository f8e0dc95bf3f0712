// Recognises, by their bodies, the functions that only wrap an MPI call.

#ifndef MPITIDY_LIB_LINK_SUMMARY_WRAPPERS_H
#define MPITIDY_LIB_LINK_SUMMARY_WRAPPERS_H

#include "lib/link/summary/Summary.h"
#include "lib/link/summary/ValueTerms.h"

namespace mpitidy::link {

/// Sets `IsThin` and `Forwards`. The rest of the summary must be complete.
void recognizeWrapper(const ir::Function &Owner, ValueTerms &Values,
                      const Terms &Table, FunctionSummary &Into);

} // namespace mpitidy::link

#endif
