#include "lib/frontend/flang/reader/ProcedureTable.h"

#include "lib/frontend/flang/reader/Symbols.h"

namespace mpitidy::fortran {

using semantics::Attr;

Procedure &ProcedureTable::procedure(const Scope &Own) {
  Procedure *&Known = Procedures[&Own];
  if (!Known)
    Known = &Shared.Into.Procedures.emplace_back();
  return *Known;
}

const Procedure *ProcedureTable::definitionOf(const Symbol &Called) {
  const Symbol *Named = &Called;
  if (semantics::IsDummy(Called) || semantics::IsPointer(Called))
    return nullptr;
  if (Called.attrs().test(Attr::EXTERNAL)) {
    auto Found = Shared.Context.globalScope().find(Called.name());
    if (Found == Shared.Context.globalScope().end())
      return nullptr;
    Named = &*Found->second;
  }
  const auto *Details = Named->detailsIf<semantics::SubprogramDetails>();
  if (!Details || Details->isInterface() || Details->entryScope() ||
      !Named->scope())
    return nullptr;
  return &procedure(*Named->scope());
}

ExternalProcedure *ProcedureTable::externalOf(const Symbol &Called) {
  const auto *Details = Called.detailsIf<semantics::SubprogramDetails>();
  bool IsExternal = Called.attrs().test(Attr::EXTERNAL) ||
                    (Details && Details->isInterface());
  if (!IsExternal || semantics::IsDummy(Called) ||
      semantics::IsPointer(Called) || Shared.Context.HasError(Called))
    return nullptr;
  ExternalProcedure *&Known = Externals[&Called];
  if (!Known) {
    Known = &Shared.Into.Externals.emplace_back();
    Known->Name = Called.name().ToString();
    Known->Linked = symbolOf(Called);
    Known->IsInModule = Called.attrs().test(Attr::MODULE);
  }
  return Known;
}

ExternalProcedure &ProcedureTable::virtualOf(const Symbol &Bound) {
  ExternalProcedure *&Known = Externals[&Bound];
  if (!Known) {
    Known = &Shared.Into.Externals.emplace_back();
    Known->Name = Bound.name().ToString();
    Known->Linked = {symbolOfBinding(Bound), ir::Linkage::External};
    Known->IsInModule = Known->IsVirtual = true;
  }
  return *Known;
}

ExternalProcedure &ProcedureTable::importedAs(llvm::StringRef Name) {
  ExternalProcedure *&Known = Imported[Name];
  if (!Known) {
    Known = &Shared.Into.Externals.emplace_back();
    Known->Name = Name;
    Known->Linked = {Known->Name + "_", ir::Linkage::External};
    Known->MayBeImported = true;
  }
  return *Known;
}

} // namespace mpitidy::fortran
