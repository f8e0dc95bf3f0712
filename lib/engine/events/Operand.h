// A value that an MPI call was given, and where the source spells it.

#ifndef MPITIDY_LIB_ENGINE_EVENTS_OPERAND_H
#define MPITIDY_LIB_ENGINE_EVENTS_OPERAND_H

#include "lib/engine/memory/Value.h"

namespace mpitidy::engine {

/// An argument, or an entry of an argument array.
struct Operand {
  Value Holds;
  /// The argument's node, or for an entry the node that stored it.
  const ir::Node *Source = nullptr;
  bool IsEntry = false;

  /// The expression that gave the value; in a loop it gives others too.
  [[nodiscard]] const ir::Node *expression() const;
  /// Returns `expression()` if that gives only this operand, or else null.
  [[nodiscard]] const ir::Node *spelling() const;
};

} // namespace mpitidy::engine

#endif
