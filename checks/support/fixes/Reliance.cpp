#include "checks/support/fixes/Reliance.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::checks {

using engine::Significance;
using mpi::Role;

void Reliance::relyOn(const engine::Operand &Used, const engine::Place *User) {
  for (const ir::Node *Each : {Used.expression(), Used.Holds.Origin})
    if (Each)
      Users[Each->Where.Begin].insert(User);
}

void Reliance::relyOn(const engine::Datatype &Used, const engine::Place *User) {
  relyOn(Used.BasicSource, User);
  if (Used.GivenExtent)
    relyOn(*Used.GivenExtent, User);
  if (Used.Struct)
    for (const engine::Datatype::Member &Each : Used.Struct->Members)
      for (const engine::Operand *Part :
           {&Each.Length, &Each.Offset, &Each.Handle})
        relyOn(*Part, User);
}

static bool containsDefaultKind(const ir::Type &Ty) {
  return Ty.HasDefaultKind ||
         (Ty.is(ir::TypeKind::Array) && containsDefaultKind(*Ty.Element)) ||
         llvm::any_of(Ty.Fields, [](const ir::Field &Each) {
           return containsDefaultKind(*Each.Ty);
         });
}

void Reliance::observe(const engine::MpiCall &Reached) {
  const engine::Place *User =
      &*Places.insert(Reached.Context.placeOf(Reached.Site)).first;
  for (const engine::Argument &Each : Reached.arguments()) {
    // A constructor relies on its old type and extent only through the calls
    // that use the new datatype.
    if (Each.Formal->Is == Role::OldType || Each.Formal->Is == Role::Extent)
      continue;
    if (const engine::Object *Target = Each.Holds.Target) {
      if (Target->Var)
        Users[Target->Var->TypeWhere.Begin].insert(User);
    } else if (Each.Matters != Significance::None) {
      relyOn(Each, User);
    }
    if (Each.Formal->Handle != mpi::HandleKind::Datatype ||
        !Reached.footprints().empty())
      continue;
    if (Each.Holds.Named)
      Measures.insert({&Reached.Site, Each.Holds.Named,
                       Reached.argument(Role::Status) != nullptr});
    // A view makes the whole layout of a datatype part of the file's format,
    // and its size may be used for anything.
    if (const engine::Datatype *View = Reached.datatype(Each.Holds);
        View && (Reached.argument(Role::File) ||
                 Reached.Called.Does == mpi::Effect::TypeSize))
      relyOn(*View, User);
  }
  for (const engine::Footprint &Each : Reached.footprints()) {
    if (Each.Matters == Significance::None)
      continue;
    Users[Each.Buffer->Source->Where.Begin].insert(User);
    for (const engine::Block &Placed : Each.Blocks)
      relyOn(Placed.GivenDisplacement, User);
    if (Each.Type)
      relyOn(*Each.Type, User);
    if (Each.Memory.Element && containsDefaultKind(*Each.Memory.Element))
      WithDefaultKinds.insert(&Reached.Site);
  }
}

const engine::Place *
Reliance::findOtherUser(const ir::Edit &Change,
                        llvm::ArrayRef<Candidate> All) const {
  auto Found = Users.find(Change.Where.Begin);
  if (Found == Users.end() || Change.How != ir::Edit::Place::Instead)
    return nullptr;
  const engine::Place *First = nullptr;
  for (const engine::Place *User : Found->second) {
    // A fault that needs no caller is there for every caller too.
    bool WantsIt = llvm::any_of(All, [&](const Candidate &Other) {
      return Other.Where.size() <= User->size() &&
             std::equal(Other.Where.begin(), Other.Where.end(),
                        User->begin()) &&
             llvm::is_contained(Other.Found.onlyRepair(), Change);
    });
    if (!WantsIt &&
        (!First || User->front()->Where.Begin < First->front()->Where.Begin))
      First = User;
  }
  return First;
}

const ir::Node *Reliance::findLengthQuery(const ir::Node &Site,
                                          const mpi::Constant *New) const {
  const ir::Node *First = nullptr;
  for (const Measure &Each : Measures)
    if (Each.IsOfStatus && Each.Site->Owner == Site.Owner &&
        (!New || Each.Datatype->Identity != New->Identity) &&
        (!First || Each.Site->Where.Begin < First->Where.Begin))
      First = Each.Site;
  return First;
}

const ir::Node *Reliance::findMeasure(const ir::Node &Site,
                                      const mpi::Constant &Old) const {
  const ir::Node *First = nullptr;
  // A status is often handed to another function; a size seldom is.
  for (const Measure &Each : Measures)
    if (Each.Datatype->Identity == Old.Identity &&
        (Each.Site->Owner == Site.Owner ||
         (Each.IsOfStatus && !mpi::findProcedure(Site.Name)->IsCollective)) &&
        (!First || Each.Site->Where.Begin < First->Where.Begin))
      First = Each.Site;
  return First;
}

} // namespace mpitidy::checks
