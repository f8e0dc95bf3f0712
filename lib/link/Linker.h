// Makes the module in which one unit is checked.
//
// It starts with that unit's functions that reach MPI. Any other body in the
// project is copied in when the engine asks for it, so the cost of a check
// follows what the check looks at and not the size of the project.

#ifndef MPITIDY_LIB_LINK_LINKER_H
#define MPITIDY_LIB_LINK_LINKER_H

#include "lib/ir/Builder.h"
#include "lib/link/TypeMerger.h"
#include "lib/link/project/ProjectView.h"

namespace mpitidy::link {

class Linker {
public:
  /// `LeftToOthers` are sorted functions that the home unit has in common with
  /// other units, and that are checked there. They count as imported.
  Linker(const Project &Whole, unsigned Home, ModuleStore &Store,
         llvm::ArrayRef<ir::SymbolId> LeftToOthers = {});
  Linker(const Linker &) = delete;

  [[nodiscard]] const ir::Module &module() const { return Linked; }
  /// The functions that have got their bodies, in that order.
  [[nodiscard]] llvm::ArrayRef<const ir::Function *> loaded() const {
    return Loaded;
  }
  /// Gives a function of the module its body. Returns whether it has one.
  bool load(const ir::Function &Declared);
  /// The module's function for a definition; null if it has a rival's.
  const ir::Function *load(const Definition &Defined);
  /// The module's global, which the unit names; null if it does not.
  const ir::Variable *global(ir::SymbolId Symbol, unsigned Unit);

  /// `Callee` is null for code that the IR does not show.
  [[nodiscard]] const Effects &effectsOf(const ir::Function *Callee) const {
    return Callee ? Entries.at(Callee)->Known.Does : Effects::unknown();
  }
  /// See `Project::traitsAround`.
  [[nodiscard]] Trait traitsAround(const ir::Function &Inside) const {
    return Entries.at(&Inside)->Known.Around;
  }
  /// Null unless the function `IsDefined`.
  [[nodiscard]] const Definition *definitionOf(const ir::Function &Own) const {
    return Entries.at(&Own)->Known.Defined;
  }
  /// See `Project::isUsedIn`. The function must have a body.
  [[nodiscard]] bool isUsedInOwnUnit(const ir::Function &Own) const {
    return Whole.isUsedIn(Own.Unit, *definitionOf(Own));
  }
  /// The values of MPI's constants that the opened units name.
  [[nodiscard]] const std::map<unsigned, std::int64_t> &constants() const {
    return Constants;
  }
  /// The module's value for a constant that some unit gives the value `Own`.
  /// The languages number MPI's constants each in its own way.
  std::int64_t valueOf(unsigned Identity, std::int64_t Own) {
    return Constants.try_emplace(Identity, Own).first->second;
  }
  /// The project's unit that a position of the module lies in.
  [[nodiscard]] unsigned unitAt(ir::Position At) const {
    return Parts[partOf(At)].Unit;
  }
  /// The units whose modules have been read, the home unit first.
  [[nodiscard]] std::vector<unsigned> openedUnits() const;

  ProjectView View;

private:
  struct Entry {
    ir::Function &Function;
    ProjectView::Callee Known;
    /// The unit to load it from.
    unsigned Unit = 0;
  };
  class BodyCopier;

  Part &open(unsigned Unit);
  void copyHome();
  void loadHomeCallees();
  Entry &declare(const ir::Function &Original, Part &From);
  const ir::Function &declareHelper(llvm::StringRef Name, Trait Has);
  [[nodiscard]] static ir::Model
  modelFor(const ir::Function &Original, const Entry &Callee, const Part &From);
  const ir::Variable *copyGlobal(const ir::Variable &Original, Part &From);
  ir::Variable &copyVariable(const ir::Variable &Original, Part &From);

  ModuleStore &Store;
  const Project &Whole;
  llvm::ArrayRef<ir::SymbolId> LeftToOthers;
  ir::Module Linked;
  TypeMerger Types{Linked};
  /// For the nodes that stand in for a call.
  ir::TypeTable OwnTypes{Linked};
  std::deque<Part> Parts;
  llvm::DenseMap<unsigned, Part *> PartsByUnit;
  std::deque<Entry> AllEntries;
  llvm::DenseMap<const ir::Function *, Entry *> Entries;
  llvm::DenseMap<ir::SymbolId, Entry *> Functions;
  llvm::DenseMap<ir::SymbolId, const ir::Variable *> Globals;
  std::vector<const ir::Function *> Loaded;
  std::map<unsigned, std::int64_t> Constants;
  /// See `applyModel`.
  const ir::Function *Library = nullptr;
  const ir::Function *Setup = nullptr;
};

/// Links a unit that is a project by itself.
class LoneUnit {
public:
  /// Assigns the module's ids. The module must outlive this object.
  LoneUnit(ir::Module &Live, llvm::StringRef Name);
  LoneUnit(const ir::Module &Live, Member Summarized, Extent Known);

  Linker &linker() { return *Linked; }

private:
  Project Whole;
  ModuleStore Store;
  std::optional<Linker> Linked;
};

/// Assigns the module's ids, and summarises it.
Member describe(ir::Module &Unit, llvm::StringRef Name);

} // namespace mpitidy::link

#endif
