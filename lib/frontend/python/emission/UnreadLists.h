// Finds the lists that a draft only fills.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_EMISSION_UNREADLISTS_H
#define MPITIDY_LIB_FRONTEND_PYTHON_EMISSION_UNREADLISTS_H

#include "lib/ir/Module.h"

#include "llvm/ADT/DenseSet.h"

namespace mpitidy::frontend::python {

/// The statements that append to a list which nothing reads. Without them, a
/// request in such a list shows as lost.
llvm::DenseSet<const ir::Node *> findIdleAppends(const ir::Node &Body);

} // namespace mpitidy::frontend::python

#endif
