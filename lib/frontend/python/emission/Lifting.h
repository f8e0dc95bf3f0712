// Lambda lifting: turns the closures of a draft into ordinary functions.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_EMISSION_LIFTING_H
#define MPITIDY_LIB_FRONTEND_PYTHON_EMISSION_LIFTING_H

#include "lib/frontend/python/emission/Draft.h"
#include "lib/frontend/python/syntax/Spelling.h"
#include "lib/ir/Builder.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"

namespace mpitidy::frontend::python {

struct Closure;

/// Copies the reachable part of each draft into a module.
///
/// A variable becomes a local of the innermost function whose call encloses all
/// its uses. A callee below that gets its value if it only reads it, and its
/// address if it writes it, unless it is the callee's result. Calls whose
/// callees come out the same share one function.
class Lifter {
public:
  Lifter(ir::Module &Into, ir::TypeTable &Types, Spelling &Spelled);

  /// Returns the function that the draft's root has become.
  const ir::Function &add(const Draft &From);

private:
  void lift(const Draft &From, Closure &Own);

  ir::Module &Into;
  ir::TypeTable &Types;
  Spelling &Spelled;
  /// The specializations so far, by the symbol of their Python function.
  llvm::StringMap<std::vector<const ir::Function *>> Specializations;
  /// The specializations that the draft being added already calls.
  llvm::DenseSet<const ir::Function *> Called;
};

} // namespace mpitidy::frontend::python

#endif
