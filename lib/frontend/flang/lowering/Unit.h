// Lowers one file, and what it calls in modules that the project lacks.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_LOWERING_UNIT_H
#define MPITIDY_LIB_FRONTEND_FLANG_LOWERING_UNIT_H

#include "lib/frontend/flang/lowering/Layout.h"
#include "lib/frontend/flang/syntax/Spelling.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace mpitidy::fortran {

/// The files whose modules a file uses, directly or not.
struct UsedFiles {
  /// With the file itself.
  std::vector<const ParsedFile *> All;
  /// Those that are no units of the project. Their procedures are copied into
  /// the units that call them.
  std::vector<const ParsedFile *> Nearby;
  /// A module is absent although the project has a source of that name.
  bool LacksOwnModule = false;
};

/// What the procedures of one file share while they are lowered.
class Unit {
public:
  Unit(ir::Module &Module, const ParsedFile &File, const UsedFiles &Used,
       Spelling &Syntax)
      : Module(Module), File(File), Used(Used), Syntax(Syntax),
        Layouts(Module) {}

  void lower();

  /// Declares the function that a call or a procedure's name refers to. Returns
  /// null if no body could be linked to it.
  const ir::Function *function(const Expr &Reference);
  /// A function out of view that neither communicates nor calls back.
  const ir::Function *inert();
  ir::Variable *global(const ir::Type *Ty);
  const ir::Variable *commonBlock(const Record &Common);

  ir::Module &Module;
  const ParsedFile &File;
  const UsedFiles &Used;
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

  ir::Function *declare(const Procedure &Callee);
  ir::Function *declare(const ExternalProcedure &Callee);
  void define(const Procedure &Source, bool IsImported);
  void makeOpaque(ir::Function &Made);
  void defineOpaqueImplementation(const std::string &Virtual);
  void importImplementations(const std::string &Virtual);

  llvm::DenseMap<const Procedure *, ir::Function *> Functions;
  llvm::DenseSet<const Procedure *> Importable;
  llvm::DenseSet<const Procedure *> ReachMpi;
  std::deque<Pending> Queue;
  unsigned Distance = 0;
  ir::Function *Inert = nullptr;
  /// Each procedure declares its externals anew.
  std::map<std::string, ir::Function *> BySymbol;
  std::map<std::string, ir::Variable *> CommonBlocks;
};

} // namespace mpitidy::fortran

#endif
