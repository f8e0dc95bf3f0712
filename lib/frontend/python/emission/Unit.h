// One Python file on its way into the IR.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_EMISSION_UNIT_H
#define MPITIDY_LIB_FRONTEND_PYTHON_EMISSION_UNIT_H

#include "lib/frontend/python/emission/Lifting.h"
#include "lib/frontend/python/emission/Types.h"
#include "lib/frontend/python/names/Program.h"
#include "lib/frontend/python/names/Startup.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/StringSaver.h"

namespace mpitidy::frontend::python {

/// The state that the roots of a file share.
class Unit {
public:
  Unit(Program &Whole, ir::Module &Into, SourceText &Source, Spelling &Spelled);

  /// Gives a module's syntax its positions. Call it before any of that is
  /// lowered.
  void enter(unsigned Module);
  /// Whether a module that has been entered has the name.
  [[nodiscard]] bool mentions(llvm::StringRef Name) const;
  /// Gives a function the name, the position and the symbol of a `def` or a
  /// lambda in that module.
  void describe(unsigned Module, const Tree &Definition,
                ir::Function &Drafted) const;
  /// Prunes a finished draft, and adds its functions to the module.
  const ir::Function &add(const Draft &Finished);
  /// Adds the global that stands for the object which a `def` makes. It holds
  /// the function's address, and so shows that the function may have callers.
  void addFunctionObject(const ir::Function &Defined);
  /// Keeps the constant in the module even if the code that names it is pruned.
  /// The engine asks whether a unit names `MPI_PROC_NULL`, for one.
  void noteConstant(const ir::Node &Use);

  Spelling &Spelled;
  Program &Whole;
  const std::string ModuleName;
  /// The table of the file that is checked.
  NameTable &Text;
  const Startup Started;
  PythonTypes Types;
  /// Stands for any code out of view that does not communicate.
  ir::Function &Library;
  /// The functions that a script calls as soon as it is loaded, and hands to no
  /// other code. No other file would import it for their sake.
  llvm::DenseSet<const Tree *> Private;
  /// The functions of other modules whose calls have reached MPI.
  llvm::SetVector<std::pair<unsigned, const Tree *>> Followed;
  llvm::BumpPtrAllocator Arena;
  llvm::UniqueStringSaver Strings{Arena};

private:
  ir::Module &Into;
  SourceText &Source;
  /// The modules that have been entered, with names that tell them apart.
  std::map<unsigned, std::string> Entered;
  /// The initialiser of the global `mpi4py.MPI`; null until a constant is
  /// named.
  ir::Node *Constants = nullptr;
  Lifter Lifted{Into, Types, Spelled};
};

} // namespace mpitidy::frontend::python

#endif
