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

const ExternalProcedure *ProcedureTable::externalOf(const Symbol &Called) {
  const auto *Details = Called.detailsIf<semantics::SubprogramDetails>();
  bool IsExternal = Called.attrs().test(Attr::EXTERNAL) ||
                    (Details && Details->isInterface());
  if (!IsExternal || semantics::IsDummy(Called) ||
      semantics::IsPointer(Called) || Shared.Context.HasError(Called))
    return nullptr;
  const ExternalProcedure *&Known = Externals[&Called];
  if (Known)
    return Known;
  ExternalProcedure &Made = Shared.Into.Externals.emplace_back();
  Made.Name = Called.name().ToString();
  Made.Linked = symbolOf(Called);
  if (const Symbol *Interface = semantics::FindSubprogram(Called))
    if (const auto *Own = Interface->detailsIf<semantics::SubprogramDetails>())
      for (const Symbol *Each : Own->dummyArgs())
        Made.Keywords.push_back(Each ? Each->name().ToString() : "*");
  return Known = &Made;
}

} // namespace mpitidy::fortran
