// Finds which variables of a draft cross each of its calls, and how.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_EMISSION_CLOSURES_H
#define MPITIDY_LIB_FRONTEND_PYTHON_EMISSION_CLOSURES_H

#include "lib/frontend/python/emission/Draft.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace mpitidy::frontend::python {

/// The uses of one variable by a function and its callees.
struct Usage {
  const ir::Variable *Var = nullptr;
  /// The number of those functions that name the variable.
  unsigned Users = 0;
  bool Reads = false;
  bool Writes = false;
  bool TakesAddress = false;
  bool Declares = false;
  bool EndsLife = false;

  [[nodiscard]] bool needsAddress() const { return Writes || TakesAddress; }
};

/// A function of a draft, at one place in the tree of calls.
struct Closure {
  const ir::Function *Source = nullptr;
  const Closure *Caller = nullptr;
  /// By the node that calls each.
  llvm::MapVector<const ir::Node *, std::unique_ptr<Closure>> Callees;

  /// The variables that nothing outside its call names, oldest first.
  std::vector<const ir::Variable *> Locals;
  /// The variables of its callers that it or its callees name, oldest first.
  std::vector<Usage> Captures;
  /// The variable that it returns, or null. It is among its `Locals`, and its
  /// caller has another.
  const ir::Variable *Result = nullptr;
  /// The constants that a caller's source spells and that it stores in its
  /// variables. They become arguments, because a fix for one belongs there.
  llvm::SetVector<const ir::Node *> Constants;

  /// The function that it has become, once it is lifted.
  const ir::Function *Lifted = nullptr;
};

/// Returns the closure of the draft's root.
std::unique_ptr<Closure> findClosures(const Draft &From);

} // namespace mpitidy::frontend::python

#endif
