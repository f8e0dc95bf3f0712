// Sets up the globals and outer variables of a function that is lowered alone.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_PROLOGUE_H
#define MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_PROLOGUE_H

#include "lib/frontend/python/values/Environment.h"

namespace mpitidy::frontend::python {

struct Lowering;

/// A block at the start of such a function. It computes a global when the
/// function first reads it, if the file binds that global only once.
class Prologue {
public:
  /// Adds the block.
  explicit Prologue(Lowering &L);

  Value global(StringRef Name);
  /// A variable of an enclosing function. Only an array's dtype can be known.
  Value outerVariable(const Tree &Owner, StringRef Name);
  /// An array of `self` that only the constructor sets.
  Maybe attributeOfSelf(const Value &Owner, StringRef Name);

  [[nodiscard]] auto globals() const {
    return llvm::make_second_range(Globals);
  }

private:
  Value computeGlobal(StringRef Name);

  Lowering &L;
  ir::Node *Block;
  std::map<StringRef, Value> Globals;
};

} // namespace mpitidy::frontend::python

#endif
