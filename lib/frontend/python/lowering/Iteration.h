// The items that a loop or an unpacking takes from a value.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_ITERATION_H
#define MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_ITERATION_H

#include "lib/frontend/python/values/Environment.h"

namespace mpitidy::frontend::python {

struct Lowering;

/// Either the items, or how many there are and how to get one.
struct Iteration {
  std::optional<std::vector<Value>> Items;
  /// Null if it is not known.
  Code Length = nullptr;
  std::function<Value(Code)> At;
  /// The iterable whose length is unknown, for `--trace`; it may be null.
  const Tree *Origin = nullptr;
};

/// Takes the first `Length` items by their subscripts.
Iteration iterationByIndex(Lowering &L, const Value &Items, Code Length);
Iteration iterationOver(Lowering &L, const Value &Iterable);
Iteration iterationOver(Lowering &L, const Tree &Iterable);

} // namespace mpitidy::frontend::python

#endif
