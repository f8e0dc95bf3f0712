#include "checks/support/fixes/Partners.h"

#include "checks/support/fixes/ValueFlow.h"
#include "lib/ir/Search.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::checks {

using engine::Operation;
using mpi::Family;

static void addSource(Side &Own, Term Decided, const engine::Operand &Used) {
  for (const ir::Node *Each : {Used.expression(), Used.Holds.Origin})
    // An argument that mpi4py supplies has the place of its call.
    if (Each && Each->Where && Each->Where != Own.Site->Where)
      Own.Sources[Decided].insert(Each);
}

static void addSources(Side &Own, const engine::Datatype &Used) {
  addSource(Own, Term::Datatype, Used.BasicSource);
  if (Used.Struct)
    for (const engine::Datatype::Member &Each : Used.Struct->Members) {
      addSource(Own, Term::Datatype, Each.Length);
      addSource(Own, Term::Datatype, Each.Handle);
    }
}

/// A handle of the wrong kind is refused, so no partner has ever relied on it.
static void addHandle(Side &Own, Term Decided, const engine::MpiCall &Reached,
                      const engine::Argument *Given) {
  if (Given &&
      llvm::is_contained({mpi::HandleKind::None, Given->Formal->Handle},
                         Reached.kindOf(Given->Holds)))
    addSource(Own, Decided, *Given);
}

void Partners::observe(const engine::MpiCall &Reached) {
  const ir::Node &Site = Reached.Site;
  Visited.insert(&Site);
  if (Reached.footprints().empty())
    return;
  if (Reached.plan().Processes == 0)
    IsCertain.try_emplace({&Site, Reached.plan().Root}, true).first->second &=
        Reached.Context.Reached == engine::Certainty::Sure;
  for (const engine::Footprint &Each : Reached.footprints()) {
    Side &Own = Sides[{&Site, Each.Buffer->Index}];
    Own.Site = &Site;
    Own.Called = &Reached.Called;
    Own.Sends = Each.Rule->Moves != mpi::Transfer::Flow::Receive;
    Own.Receives = Each.Rule->Moves != mpi::Transfer::Flow::Send;
    if (Each.Rule->MayBeInPlace == mpi::Transfer::InPlace::Everywhere)
      Own.Sources[Term::InPlace].insert(Each.Buffer->Source);
    if (Each.Matters == engine::Significance::None)
      continue;
    if (Each.Count)
      addSource(Own, Term::Count, *Each.Count);
    addHandle(Own, Term::Datatype, Reached, Each.TypeHandle);
    addHandle(Own, Term::Operation, Reached, Reached.argument(mpi::Role::Op));
    if (Each.Type)
      addSources(Own, *Each.Type);
    Own.Datatypes.insert(Each.Type ? Each.Type->Basic : nullptr);
    const engine::Value *Tag =
        Each.Rule->Tag ? &Reached.arguments()[*Each.Rule->Tag].Holds : nullptr;
    Own.Tags.insert(Tag && !Tag->Named && Tag->constant() >= 0 ? Tag->constant()
                                                               : std::nullopt);
  }
}

static bool hasCounts(const Operation &Made) {
  auto IsKnown = [](const engine::Payload &Each) {
    return Each.bytes().constant().has_value();
  };
  return Made.is(Operation::Kind::Collective)
             ? llvm::all_of(Made.Sent, IsKnown) &&
                   llvm::all_of(Made.Expected, IsKnown)
             : IsKnown(Made.Data);
}

void Partners::observe(const engine::World &Finished) {
  const engine::Traffic *Exchanged = Finished.Exchanged;
  if (!Exchanged || !Exchanged->IsWholeProgram || Exchanged->CountIsInvalid ||
      Finished.Rejected || Finished.IsForComparison)
    return;
  for (const Operation &Each : Exchanged->Operations) {
    Matches &Known = Matched[&Each.site()];
    // At a wildcard, another order of arrival gives other partners.
    bool IsWildcard =
        !Each.is(Operation::Kind::Collective) && (!Each.Peer || !Each.Tag);
    bool HasPartners =
        Each.At ? !llvm::is_contained(Each.At->Parts, nullptr)
                : Each.Partner && Each.Partner->Peer && Each.Partner->Tag;
    Known.AreComplete &= Each.State == Operation::Progress::Matched &&
                         HasPartners && !IsWildcard && !Finished.IsPartial;
    if (!Known.AreComplete)
      continue;
    auto Add = [&](const Operation *Other) {
      Known.Sites.insert(&Other->site());
      Known.HaveCounts &= hasCounts(Each) && hasCounts(*Other);
    };
    if (Each.At)
      llvm::for_each(Each.At->Parts, Add);
    else
      Add(Each.Partner);
  }
}

static bool moves(const mpi::Procedure &Called, bool Outward) {
  using Flow = mpi::Transfer::Flow;
  return llvm::any_of(Called.Transfers, [&](const mpi::Transfer &Each) {
    return Each.Moves != (Outward ? Flow::Receive : Flow::Send);
  });
}

/// Packing and unpacking count as the two sides of a message.
static bool mayMatch(const Side &Mine, const mpi::Procedure &Other) {
  if (Mine.Called->Kind != Other.Kind || Other.Transfers.empty())
    return false;
  if (Other.Kind == Family::Collective)
    return Mine.Called->BaseName == Other.BaseName &&
           Mine.Called->Runs == Other.Runs;
  if (Other.Kind == Family::Local)
    return Mine.Called->BaseName != Other.BaseName &&
           !Mine.Called->find(mpi::Role::Op) && !Other.find(mpi::Role::Op);
  return (Mine.Sends && moves(Other, /*Outward=*/false)) ||
         (Mine.Receives && moves(Other, /*Outward=*/true));
}

/// The runs assume that nothing throws, but a single rank may throw and then
/// communicate in a handler.
bool Partners::handlersCommunicate() const {
  auto Communicates = [](const ir::Node &Each) {
    const mpi::Procedure *Called = Each.is(ir::NodeKind::MpiCall)
                                       ? mpi::findProcedure(Each.Name)
                                       : nullptr;
    return Called ? !Called->Transfers.empty()
                  : Each.Callee && Each.Callee->ReachesMpi;
  };
  if (!HandlersCommunicate)
    HandlersCommunicate = llvm::any_of(Unit.nodes(), [&](const ir::Node &Each) {
      return Each.is(ir::NodeKind::Try) &&
             llvm::any_of(llvm::drop_begin(Each.Operands),
                          [&](const ir::Node *Handler) {
                            return ir::anyNode(*Handler, Communicates);
                          });
    });
  return *HandlersCommunicate;
}

/// Some ranks may stay in a function of another file, and do their part there.
bool Partners::followsUnknownCall(const ir::Node &Site) const {
  return llvm::any_of(Unit.nodes(), [&](const ir::Node &Each) {
    return Each.Owner && isUnknownCall(Each) &&
           (Each.Owner != Site.Owner || !Site.Owner->IsEntry ||
            Unit.Syntax->shownAt(Each.Where.Begin) <
                Unit.Syntax->shownAt(Site.Where.Begin));
  });
}

bool Partners::isReachedByAll(const ir::Node &Site,
                              const ir::Function &Root) const {
  auto Known = IsCertain.find({&Site, &Root});
  return Known != IsCertain.end() && Known->second && !handlersCommunicate();
}

bool Partners::mayMatch(const Side &Mine, const Side &Theirs) const {
  if (&Mine == &Theirs || Theirs.Datatypes.empty() ||
      !checks::mayMatch(Mine, *Theirs.Called))
    return false;
  if (Mine.Called->Kind == Family::Collective) {
    // A rank that runs the function makes both calls, one after the other.
    const ir::Function *Owner = Mine.Site->Owner;
    bool AreInTurn = Owner == Theirs.Site->Owner &&
                     isReachedByAll(*Mine.Site, *Owner) &&
                     isReachedByAll(*Theirs.Site, *Owner);
    return Mine.Site->Where != Theirs.Site->Where && !AreInTurn;
  }
  if (Mine.Called->Kind == Family::Local)
    return !Theirs.Sources.empty() && Theirs.Sources.contains(Term::Datatype);
  return ((Mine.Sends && Theirs.Receives) || (Mine.Receives && Theirs.Sends)) &&
         (Theirs.Tags.contains(std::nullopt) ||
          llvm::any_of(Mine.Tags, [&](std::optional<std::int64_t> Tag) {
            return !Tag || Theirs.Tags.contains(Tag);
          }));
}

Partners::Found Partners::of(const Side &Mine) const {
  bool IsCollective = Mine.Called->Kind == Family::Collective;
  Found Result;
  if (IsCollective &&
      llvm::any_of(Unit.Functions, [&](const ir::Function &Each) {
        return Each.IsEntry && isReachedByAll(*Mine.Site, Each);
      }))
    return {.AreProven = !followsUnknownCall(*Mine.Site)};

  // A world has one choice of input, and others may give a message other
  // partners; so only a collective's partners are narrowed to those seen.
  auto Seen = Matched.find(Mine.Site);
  bool IsMatched = Seen != Matched.end() && Seen->second.AreComplete &&
                   !handlersCommunicate();
  Result.AreProven = IsMatched && !followsUnknownCall(*Mine.Site);
  bool IsNarrowed = IsMatched && IsCollective;
  for (const Side &Theirs : sides())
    if (mayMatch(Mine, Theirs) &&
        (!IsNarrowed || Seen->second.Sites.contains(Theirs.Site)))
      Result.Sides.push_back(&Theirs);
  for (const ir::Node &Each : Unit.nodes())
    if (Each.is(ir::NodeKind::MpiCall) && !Visited.contains(&Each) &&
        !IsNarrowed)
      if (const mpi::Procedure *Called = mpi::findProcedure(Each.Name);
          Called && checks::mayMatch(Mine, *Called) &&
          llvm::none_of(Visited, [&](const ir::Node *Copy) {
            return Copy->Where == Each.Where;
          }))
        Result.Unreached = &Each;
  bool IsOwnPartner = IsCollective || (Mine.Sends && Mine.Receives) ||
                      Mine.Called->find(mpi::Role::Op);
  Result.AreMissing = Result.Sides.empty() && !IsOwnPartner;
  return Result;
}

bool Partners::joinsOtherPrograms() const {
  return llvm::any_of(Unit.nodes(), [](const ir::Node &Each) {
    const mpi::Procedure *Called = Each.is(ir::NodeKind::MpiCall)
                                       ? mpi::findProcedure(Each.Name)
                                       : nullptr;
    // A remote group that a rank or a group identifies is connected already.
    return Called && Called->Does == mpi::Effect::IntercommCreate &&
           !Called->find(mpi::Role::RemoteRank) &&
           !Called->find(mpi::Role::Group);
  });
}

bool Partners::areCountsCompared(const Side &Mine) const {
  auto Seen = Matched.find(Mine.Site);
  return Seen != Matched.end() && Seen->second.AreComplete &&
         Seen->second.HaveCounts;
}

std::vector<std::string> Partners::procedureNames(const Side &Mine) {
  std::vector<std::string> Names;
  for (llvm::StringRef Name : mpi::procedureNames())
    if (const mpi::Procedure &Other = *mpi::findProcedure(Name);
        !Other.IsLargeCount && checks::mayMatch(Mine, Other))
      Names.push_back(Other.Name);
  return Names;
}

} // namespace mpitidy::checks
