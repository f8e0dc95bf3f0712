// One Python file on its way into the IR.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_UNIT_H
#define MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_UNIT_H

#include "lib/frontend/python/lowering/Lifting.h"
#include "lib/frontend/python/names/Outline.h"
#include "lib/frontend/python/names/Startup.h"
#include "lib/frontend/python/syntax/Spelling.h"
#include "lib/frontend/python/tables/Dtype.h"
#include "lib/ir/Builder.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/StringSaver.h"

namespace mpitidy::frontend::python {

/// What the functions of a file share.
class Unit {
public:
  Unit(const Tree &Root, ir::Module &Into, Spelling &Spelled,
       llvm::StringRef Path);

  /// `Types.Nothing` for null.
  const ir::Type *typeOf(const Dtype *Elements);
  /// The type of an object such as a `list`, whose elements are elsewhere.
  const ir::Type &builtinClass(llvm::StringRef Name);
  [[nodiscard]] ir::Symbol symbolOf(const Tree &Function) const;
  /// Adds the global that stands for the object which a `def` makes. It holds
  /// the function's address, and so shows that the function may have callers.
  void addFunctionObject(const ir::Function &Defined);

  ir::Module &Into;
  Spelling &Spelled;
  const std::string ModuleName;
  Outline Text;
  const Startup Started;
  ir::TypeTable Types;
  Lifter Lifted{Into, Types, Spelled};
  const ir::Type *const Pointer;
  const ir::Type *const Handle;
  const ir::Type *const Status;
  /// Stands for any code out of view that does not communicate.
  ir::Function &Library;
  /// The structured dtypes, by name.
  std::map<llvm::StringRef, Dtype> Records;
  /// The functions that a script calls as soon as it is loaded, and hands to no
  /// other code. No other file would import it for their sake.
  llvm::DenseSet<const Tree *> Private;
  llvm::BumpPtrAllocator Arena;
  llvm::UniqueStringSaver Strings{Arena};

private:
  llvm::DenseMap<const Dtype *, const ir::Type *> ElementTypes;
  llvm::StringMap<const ir::Type *> Classes;
};

std::unique_ptr<ir::Module> lowerUnit(const Tree &Root, SourceText &Source);

} // namespace mpitidy::frontend::python

#endif
