// A Fortran call that a fix adds or completes stores an error code in one of
// the program's variables.

#ifndef MPITIDY_CHECKS_SUPPORT_FIXES_ERRORCODE_H
#define MPITIDY_CHECKS_SUPPORT_FIXES_ERRORCODE_H

#include "lib/ir/Module.h"

namespace mpitidy::checks {

/// The variable, if the program still needs the value that the edit overwrites.
const ir::Variable *findOverwritten(const ir::Module &Unit,
                                    const ir::Edit &Change);

} // namespace mpitidy::checks

#endif
