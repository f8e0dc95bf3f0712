// Finds the code that gets a value which a fix changes.

#ifndef MPITIDY_CHECKS_SUPPORT_FIXES_READERS_H
#define MPITIDY_CHECKS_SUPPORT_FIXES_READERS_H

#include "checks/support/fixes/Proposal.h"
#include "checks/support/fixes/ValueFlow.h"

namespace mpitidy::checks {

/// Finds where the values that the fix changes can go.
ValueFlow flowOf(const Proposal &Fix);

/// Objects to the readers that are out of view or can notice the change, and
/// records the names through which other code may read the value.
void findReaders(Proposal &Fix, const ValueFlow &Flow);

/// Whether no other file can take part in the unit's program.
bool isWholeProgram(const ir::Module &Unit);

} // namespace mpitidy::checks

#endif
