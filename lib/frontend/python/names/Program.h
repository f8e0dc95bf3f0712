// A file together with the modules of the project that it imports.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_NAMES_PROGRAM_H
#define MPITIDY_LIB_FRONTEND_PYTHON_NAMES_PROGRAM_H

#include "lib/frontend/python/imports/ImportGraph.h"
#include "lib/frontend/python/names/NameTable.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/Sequence.h"

namespace mpitidy::frontend::python {

/// A module's syntax, which all the units of a process share.
struct ParsedModule {
  ParsedModule(const ModuleFile &File, Tree Parsed, NameCache &Cache);

  /// Shifts the positions of the tree so that they follow `NewBase`.
  void moveTo(ir::Position NewBase);

  const ModuleFile &File;
  Tree Root;
  NameTable Text;
  /// What `Program::rootsOf` has found.
  std::optional<std::vector<NameTable::Definition>> Roots;

private:
  ir::Position Base = 0;
};

/// Whether the module may use MPI, so that its own unit is lowered.
/// `ImportGraph::reachesMpi4py` must have been asked about it.
bool mayUseMpi(const ModuleFile &File);

/// The number of the module that is checked. Those of the modules that it
/// imports follow, and 0 stands for a module out of view.
constexpr unsigned HomeModule = 1;

class Program {
public:
  /// A variable of a module, or the module itself if `Name` is empty.
  struct Global {
    unsigned Module = 0;
    llvm::StringRef Name;
  };

  /// The module that is checked comes first.
  Program(std::vector<ParsedModule *> All, bool HasGaps);

  [[nodiscard]] auto numbers() const {
    return llvm::seq_inclusive<unsigned>(HomeModule, Modules.size());
  }
  [[nodiscard]] bool hasImports() const { return Modules.size() > 1; }
  [[nodiscard]] ParsedModule &module(unsigned Number) const {
    return *Modules[Number - HomeModule];
  }
  [[nodiscard]] NameTable &text(unsigned Number) const {
    return module(Number).Text;
  }

  /// What a dotted path in an import of `From` means.
  [[nodiscard]] Global target(unsigned From, llvm::StringRef Path) const;
  /// The module of `from Path import *`.
  [[nodiscard]] unsigned wildcard(unsigned From, llvm::StringRef Path) const;
  /// The submodule that the name means, unless the package binds it otherwise.
  [[nodiscard]] unsigned submodule(Global Member) const;
  /// Whether `from … import *` takes the name from the module.
  [[nodiscard]] bool offers(Global Member) const;
  /// The path of the wildcard import that gives a module the name; or empty.
  [[nodiscard]] llvm::StringRef exporterOf(Global Member) const;
  /// Whether the variable keeps the value that its module first gives it.
  [[nodiscard]] bool isConstant(Global Member);

  /// How often any module binds the attribute on anything but `self`.
  unsigned foreignStores(llvm::StringRef Attribute);
  [[nodiscard]] bool mentions(llvm::StringRef Name) const;
  /// The functions that the module's own unit lowers alone.
  llvm::ArrayRef<NameTable::Definition> rootsOf(unsigned Number) const;

  /// A module that it imports could not be parsed, and may use any other.
  const bool HasGaps;

private:
  bool offers(Global Member, std::set<unsigned> &Seen) const;
  [[nodiscard]] unsigned moduleBelow(Global Member) const;

  std::vector<ParsedModule *> Modules;
  llvm::DenseMap<const ModuleFile *, unsigned> Numbers;
  llvm::StringMap<unsigned> ByStem;
  llvm::StringMap<unsigned> ForeignStores;
};

} // namespace mpitidy::frontend::python

#endif
