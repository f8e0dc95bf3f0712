#include "lib/frontend/flang/reader/Symbols.h"

namespace mpitidy::fortran {

using ir::Linkage;
using semantics::Attr;

/// A submodule is named after its ancestor module: `grid.halo`.
static std::string moduleName(const semantics::Scope &Module) {
  std::string Name = Module.GetName().value_or(parser::CharBlock()).ToString();
  const auto *Details =
      Module.symbol() ? Module.symbol()->detailsIf<semantics::ModuleDetails>()
                      : nullptr;
  const semantics::Scope *Ancestor = Details ? Details->ancestor() : nullptr;
  return Ancestor ? moduleName(*Ancestor) + "." + Name : Name;
}

/// A submodule defines a separate module procedure under the name that its
/// interface has.
static const semantics::Symbol *firstDeclared(const semantics::Symbol *Named) {
  const auto *Details = Named->detailsIf<semantics::SubprogramDetails>();
  return Details && Details->moduleInterface() ? Details->moduleInterface()
                                               : Named;
}

ir::LinkName symbolOf(const semantics::Symbol &Named) {
  const semantics::Symbol &Declared = *firstDeclared(&Named);
  const std::string Name = Declared.name().ToString();
  const bool IsCommon = Declared.has<semantics::CommonBlockDetails>();
  // Each unit that names a common block or a constant defines it.
  const Linkage Shared = IsCommon || Declared.attrs().test(Attr::PARAMETER)
                             ? Linkage::Mergeable
                             : Linkage::External;
  if (const std::string *Bound = Declared.GetBindName();
      Bound && !Bound->empty())
    return {*Bound, Shared};
  if (IsCommon && Name.empty())
    return {"__BLNK__", Shared};

  const semantics::Scope &Around = Declared.owner();
  const auto *Details = Declared.detailsIf<semantics::SubprogramDetails>();
  const bool IsExternal =
      !Declared.attrs().test(Attr::MODULE) &&
      (Around.IsGlobal() || Declared.attrs().test(Attr::EXTERNAL) ||
       (Details && Details->isInterface()));
  if (IsCommon || IsExternal)
    return {Name + "_", Shared};
  if (Around.kind() == semantics::Scope::Kind::Module)
    return {"__" + moduleName(Around) + "_MOD_" + Name, Shared};
  return {Name, Linkage::Internal};
}

ir::LinkName symbolOf(const semantics::Scope &Own) {
  if (Own.kind() == semantics::Scope::Kind::MainProgram)
    return {"MAIN__", Linkage::Internal};
  return Own.symbol() ? symbolOf(*Own.symbol()) : ir::LinkName();
}

std::string symbolOfBinding(const semantics::Symbol &Bound) {
  return symbolOf(Bound.owner()).Name + "%" + Bound.name().ToString();
}

} // namespace mpitidy::fortran
