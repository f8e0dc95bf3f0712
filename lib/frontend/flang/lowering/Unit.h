// Lowers one file, and as much of its modules as it calls.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_LOWERING_UNIT_H
#define MPITIDY_LIB_FRONTEND_FLANG_LOWERING_UNIT_H

#include "lib/frontend/flang/lowering/Layout.h"
#include "lib/frontend/flang/syntax/Spelling.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace mpitidy::fortran {

/// What the procedures of one file share while they are lowered.
class Unit {
public:
  Unit(ir::Module &Module, const ParsedFile &File, Spelling &Syntax)
      : Module(Module), File(File), Syntax(Syntax), Layouts(Module) {}

  void lower();

  /// Declares the function. Its body is lowered later, if at all.
  const ir::Function *function(const Procedure &Callee);
  /// Declares a function that has a symbol, but no body.
  const ir::Function *external(const ExternalProcedure &Callee);
  /// A function out of view that neither communicates nor calls back.
  const ir::Function *inert();
  ir::Variable *global(const ir::Type *Ty);
  const ir::Variable *commonBlock(const Record &Common);

  ir::Module &Module;
  const ParsedFile &File;
  Spelling &Syntax;
  Layout Layouts;
  // The storage of variables and of their assumed lengths and bounds. What an
  // internal procedure uses of its host's is stored in globals.
  llvm::DenseMap<const Entity *, const ir::Variable *> Variables;
  llvm::DenseMap<const Entity *, const ir::Variable *> AssumedLengths;
  /// Bounds and lengths keep the values that they had on entry.
  llvm::DenseMap<const Expr *, const ir::Variable *> SavedBounds;

private:
  struct Pending {
    const Procedure *Source;
    ir::Function *Target;
    /// The number of calls that lead to it from the file's own procedures.
    unsigned Distance;
  };

  llvm::DenseMap<const Procedure *, ir::Function *> Functions;
  llvm::DenseSet<const Procedure *> ReachMpi;
  std::deque<Pending> Queue;
  unsigned Distance = 0;
  ir::Function *Inert = nullptr;
  /// The key is the symbol, since each procedure declares its externals anew.
  std::map<std::string, ir::Function *> Externals;
  std::map<std::string, ir::Variable *> CommonBlocks;
};

} // namespace mpitidy::fortran

#endif
