#include "checks/support/FixGuard.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::checks {

using engine::Significance;

void FixGuard::relyOn(const engine::Operand &Used, const Context *User) {
  for (const ir::Node *Each : {Used.expression(), Used.Holds.Origin})
    if (Each)
      Users[Each->Where.Begin].insert(User);
}

void FixGuard::relyOn(const engine::Datatype &Used, const Context *User) {
  relyOn(Used.BasicSource, User);
  if (Used.GivenExtent)
    relyOn(*Used.GivenExtent, User);
  if (Used.Struct)
    for (const engine::Datatype::Member &Each : Used.Struct->Members)
      for (const engine::Operand *Part :
           {&Each.Length, &Each.Offset, &Each.Handle})
        relyOn(*Part, User);
}

void FixGuard::observe(const engine::Call &Reached) {
  // A constructor needs of a datatype or a layout only what its users do.
  const Context *User = &*Contexts.insert(contextOf(Reached)).first;
  for (const engine::Argument &Each : Reached.arguments())
    if (Each.Matters != Significance::None &&
        Each.Formal->Is != mpi::Role::OldType &&
        Each.Formal->Is != mpi::Role::Extent && !Each.Holds.Target)
      relyOn(Each, User);
  for (const engine::Argument &Each : Reached.arguments())
    if (const engine::Object *Target = Each.Holds.Target; Target && Target->Var)
      Users[Target->Var->TypeWhere.Begin].insert(User);
  // Such calls count, size or place the data of the calls around them.
  if (Reached.footprints().empty())
    for (const engine::Argument &Each : Reached.arguments())
      if (Each.Formal->Handle == mpi::HandleKind::Datatype &&
          Each.Formal->Is != mpi::Role::OldType && Each.Holds.Named)
        Sides.insert({&Reached.Site, &Reached.Called, Each.Holds.Named});
  for (const engine::Footprint &Each : Reached.footprints()) {
    if (Each.Matters == Significance::None)
      continue;
    Users[Each.Buffer->Source->Where.Begin].insert(User);
    for (const engine::Block &Placed : Each.Blocks)
      relyOn(Placed.GivenDisplacement, User);
    if (!Each.Type)
      continue;
    relyOn(*Each.Type, User);
    std::optional<std::int64_t> Tag;
    if (Each.Rule->Tag && !Reached.arguments()[*Each.Rule->Tag].Holds.Named)
      Tag = Reached.arguments()[*Each.Rule->Tag].Holds.constant();
    Sides.insert(
        {&Reached.Site, &Reached.Called, Each.Type->Basic, Each.Sends, Tag});
  }
}

bool FixGuard::keepsPartners(const Verdict &Fixing,
                             llvm::ArrayRef<Verdict> All) const {
  auto IsPartner = [&](const Side &Mine, const Side &Theirs) {
    if (Theirs.Called->Transfers.empty())
      return Fixing.Found.NewDatatype &&
             (Mine.Site->Owner == Theirs.Site->Owner ||
              (Mine.Called->find(mpi::Role::File) &&
               Theirs.Called->find(mpi::Role::File)));
    if (Mine.Called->Kind == mpi::Family::Collective)
      return Mine.Called->BaseName == Theirs.Called->BaseName &&
             !Fixing.IsUnconditional;
    return Mine.Called->Kind == Theirs.Called->Kind &&
           Mine.Sends != Theirs.Sends &&
           (!Mine.Tag || !Theirs.Tag || Mine.Tag == Theirs.Tag);
  };
  auto ChangesAlike = [&](const Side &Theirs) {
    return llvm::any_of(All, [&](const Verdict &Other) {
      return Other.Where.front() == Theirs.Site && !Other.Found.Fix.empty() &&
             Other.Found.NewDatatype == Fixing.Found.NewDatatype;
    });
  };
  unsigned Old = Fixing.Found.PartnersDatatype->Identity;
  for (const Side &Mine : Sides)
    if (Mine.Site == Fixing.Where.front())
      for (const Side &Theirs : Sides)
        if (Theirs.Basic && Theirs.Basic->Identity == Old &&
            IsPartner(Mine, Theirs) && !ChangesAlike(Theirs))
          return false;
  return true;
}

bool FixGuard::isSafe(const Verdict &Fixing,
                      llvm::ArrayRef<Verdict> All) const {
  if (Fixing.FixIsDisputed)
    return false;
  for (const ir::Edit &Change : Fixing.Found.Fix) {
    auto Found = Users.find(Change.Where.Begin);
    if (Found == Users.end() || Change.How != ir::Edit::Place::Instead)
      continue;
    // A fault that needs no caller is there for every caller too.
    auto WantsIt = [&](const Context *User) {
      return llvm::any_of(All, [&](const Verdict &Other) {
        return Other.Where.size() <= User->size() &&
               std::equal(Other.Where.begin(), Other.Where.end(),
                          User->begin()) &&
               llvm::is_contained(Other.Found.Fix, Change);
      });
    };
    if (!llvm::all_of(Found->second, WantsIt))
      return false;
  }
  return !Fixing.Found.PartnersDatatype || keepsPartners(Fixing, All);
}

} // namespace mpitidy::checks
