// Searches and compares trees of nodes.

#ifndef MPITIDY_LIB_IR_SEARCH_H
#define MPITIDY_LIB_IR_SEARCH_H

#include "lib/ir/Node.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace mpitidy::ir {

/// Whether the root or any node below it is wanted. They are tried in the order
/// of the source, each before its operands.
bool anyNode(const Node &Tree, llvm::function_ref<bool(const Node &)> IsWanted);
void forEachNode(const Node &Tree,
                 llvm::function_ref<void(const Node &)> Visit);
bool contains(const Node &Tree, const Node &Part);
bool names(const Node &Tree, const Variable &Var);

/// The pointer or the list that an address is the first element of, without
/// conversions: `a` for `&a[0]`.
const Node &arrayOf(const Node &Address);

/// Whether it only branches on its first operand, negates it or compares it.
bool isTest(const Node &Each);

/// Whether it yields null, or memory that nothing else points to.
bool isFreshMemory(const Node &Value);

/// Whether both are spelled alike, but for conversions.
bool isSameTree(const Node &Left, const Node &Right);

} // namespace mpitidy::ir

#endif
