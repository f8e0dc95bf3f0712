// Sets up the variables whose statements are not lowered: the globals and outer
// variables of a function that is lowered alone, and those of imported modules.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_PROLOGUE_H
#define MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_PROLOGUE_H

#include "lib/frontend/python/values/Environment.h"

namespace mpitidy::frontend::python {

struct Lowering;

/// A block at the start of a root. It computes a global when that is first
/// read, if its module binds it only once.
class Prologue {
public:
  /// Adds the block.
  explicit Prologue(Lowering &L);

  Value global(Slot Wanted);
  /// A variable of an enclosing function. Only an array's dtype can be known.
  Value outerVariable(const Tree &Owner, StringRef Name);
  /// An array of `self` that only the constructor sets.
  Maybe attributeOfSelf(const Value &Owner, StringRef Name);

  [[nodiscard]] auto globals() const {
    return llvm::make_second_range(Globals);
  }

private:
  const Tree *bindingOf(Slot Wanted);
  Value computeGlobal(const Tree &Binding, StringRef Name);

  Lowering &L;
  ir::Node *Block;
  std::map<Slot, Value> Globals;
  /// How many globals are being computed, each for the one before.
  std::size_t Depth = 0;
};

} // namespace mpitidy::frontend::python

#endif
