// Searches and compares trees of nodes.

#ifndef MPITIDY_LIB_IR_SEARCH_H
#define MPITIDY_LIB_IR_SEARCH_H

#include "lib/ir/Node.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace mpitidy::ir {

/// Whether `IsWanted` holds for the root or any node below it. Nodes are
/// visited in pre-order.
bool anyNode(const Node &Tree, llvm::function_ref<bool(const Node &)> IsWanted);
void forEachNode(const Node &Tree,
                 llvm::function_ref<void(const Node &)> Visit);
bool contains(const Node &Tree, const Node &Part);
/// Whether any node of the tree refers to the variable.
bool names(const Node &Tree, const Variable &Var);

/// Strips conversions and zero indices from an address: `a` for `&a[0]`.
const Node &arrayOf(const Node &Address);

/// Whether the node is an `If`, a `Not` or a comparison, and so only tests its
/// first operand.
bool isTest(const Node &Each);

/// Whether the node yields null, or memory that nothing else points to.
bool isFreshMemory(const Node &Value);

/// Whether both trees have the same operations and operands, ignoring
/// conversions.
bool isSameTree(const Node &Left, const Node &Right);

} // namespace mpitidy::ir

#endif
