// What a worker does with one unit.

#ifndef MPITIDY_TOOL_LINT_STAGES_H
#define MPITIDY_TOOL_LINT_STAGES_H

#include "lib/link/Linker.h"
#include "tool/results/TaskResult.h"
#include "tool/units/ParsedUnit.h"

namespace mpitidy::tool {

/// Tells a unit from all others, in this run and the next.
std::string nameOf(const Unit &Source);

/// Gives the unit's summary and IR, for other processes to link. `Module` may
/// be null.
TaskResult indexModule(ir::Module *Module, LintResult Parsed,
                       const Unit &Source, const Inspection &Inspect);
TaskResult indexUnit(ParsedUnit &Live, const Unit &Source,
                     const Inspection &Inspect);

/// Parses and checks a unit that is linked with no other.
TaskResult lintAlone(const Unit &Source, link::Extent Known,
                     const OverlaidFiles &Disk, const Inspection &Inspect,
                     InputLog *Inputs);

/// Checks the indexed units of a project, one after another.
class ProjectChecker {
public:
  /// `Sources` has the unit of each member of `Whole`.
  ProjectChecker(const link::Project &Whole,
                 llvm::ArrayRef<const Unit *> Sources,
                 const OverlaidFiles &Disk, const Inspection &Inspect)
      : Whole(Whole), Sources(Sources), Disk(Disk), Inspect(Inspect) {}

  /// The result has no compile errors. Its findings may lie in other units.
  /// See `link::Linker` for `LeftToOthers`.
  TaskResult check(unsigned Home, InputLog *Inputs,
                   llvm::ArrayRef<ir::SymbolId> LeftToOthers = {});

  /// Spares `check` a parse of the unit.
  void keep(unsigned Unit, std::unique_ptr<ParsedUnit> Parsed);

private:
  bool parseAgain(llvm::ArrayRef<unsigned> Units, InputLog *Inputs,
                  LintResult &Cost);

  const link::Project &Whole;
  llvm::ArrayRef<const Unit *> Sources;
  const OverlaidFiles &Disk;
  const Inspection &Inspect;
  link::ModuleStore Store;
  std::map<unsigned, std::unique_ptr<ParsedUnit>> Live;
};

} // namespace mpitidy::tool

#endif
