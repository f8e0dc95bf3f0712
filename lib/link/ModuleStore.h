// Gives the linker each unit's module: a live one if there is one, and else the
// stored one.

#ifndef MPITIDY_LIB_LINK_MODULESTORE_H
#define MPITIDY_LIB_LINK_MODULESTORE_H

#include "lib/ir/storage/Storage.h"
#include "lib/link/project/Project.h"

namespace mpitidy::link {

/// One unit's module, indexed by its symbols.
class OpenModule {
public:
  explicit OpenModule(const ir::Module &Live);
  explicit OpenModule(llvm::StringRef Bytes);

  [[nodiscard]] const ir::Module &module() const { return Unit; }
  [[nodiscard]] bool isLive() const { return !Stored; }
  [[nodiscard]] bool defines(const ir::Function &Own) const {
    return Stored ? Stored->defines(Own) : Own.Body != nullptr;
  }
  /// The function with its body, or null.
  const ir::Function *load(ir::SymbolId Symbol);
  /// The global with its initialiser, or null.
  [[nodiscard]] const ir::Variable *global(ir::SymbolId Symbol) const {
    return Globals.lookup(Symbol);
  }

private:
  void index();

  std::unique_ptr<ir::StoredModule> Stored;
  const ir::Module &Unit;
  llvm::DenseMap<ir::SymbolId, const ir::Function *> Definitions;
  llvm::DenseMap<ir::SymbolId, const ir::Variable *> Globals;
};

/// It may serve several linkers, one after another.
class ModuleStore {
public:
  /// The module must stay alive until `release`.
  void setLive(unsigned Unit, const ir::Module &Parsed) {
    Live.insert_or_assign(Unit, std::make_unique<OpenModule>(Parsed));
  }
  [[nodiscard]] bool isLive(unsigned Unit) const { return Live.contains(Unit); }
  OpenModule &open(unsigned Unit, const Member &Of);
  /// Drops the live modules, and the stored ones if they take much memory. No
  /// linker may be using them.
  void release();

private:
  llvm::DenseMap<unsigned, std::unique_ptr<OpenModule>> Live;
  llvm::DenseMap<unsigned, std::unique_ptr<OpenModule>> Read;
};

} // namespace mpitidy::link

#endif
