#include "lib/link/ModuleStore.h"

namespace mpitidy::link {

/// About 100 MB of nodes and types.
constexpr std::size_t MostPartsKept = 600000;

OpenModule::OpenModule(const ir::Module &Live) : Unit(Live) { index(); }

OpenModule::OpenModule(llvm::StringRef Bytes)
    : Stored(std::make_unique<ir::StoredModule>(Bytes)),
      Unit(Stored->module()) {
  index();
}

void OpenModule::index() {
  for (const ir::Function &Each : Unit.Functions)
    if (defines(Each))
      Definitions.try_emplace(Each.Linked.Id, &Each);
  for (const ir::Variable &Each : Unit.Variables)
    if (Each.IsGlobal &&
        (Each.Initializer || !Globals.contains(Each.Linked.Id)))
      Globals[Each.Linked.Id] = &Each;
}

const ir::Function *OpenModule::load(ir::SymbolId Symbol) {
  const ir::Function *Found = Definitions.lookup(Symbol);
  if (Found && Stored)
    Stored->load(*Found);
  return Found;
}

OpenModule &ModuleStore::open(unsigned Unit, const Member &Of) {
  if (const auto Parsed = Live.find(Unit); Parsed != Live.end())
    return *Parsed->second;
  std::unique_ptr<OpenModule> &Known = Read[Unit];
  if (!Known)
    Known = std::make_unique<OpenModule>(Of.Stored);
  return *Known;
}

void ModuleStore::release() {
  Live.clear();
  std::size_t Parts = 0;
  for (const auto &Each : llvm::make_second_range(Read))
    Parts += Each->module().NodeArena.size() + 2 * Each->module().Types.size() +
             2 * Each->module().Functions.size();
  if (Parts > MostPartsKept)
    Read.clear();
}

} // namespace mpitidy::link
