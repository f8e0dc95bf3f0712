#include "lib/engine/divergence/DivergentCollectives.h"
#include "lib/engine/divergence/RankSpecificCalls.h"
#include "lib/engine/memory/Region.h"

namespace mpitidy::engine {

void DivergentCollectives::meet(const MpiCall &Reached,
                                const OpenBranches &Under,
                                const OpenBranches &Arms) {
  if (!Reached.Called.IsCollective)
    return;
  // The collectives of a window or a file have an order of their own.
  const Argument *Given = Reached.argument(mpi::Role::Comm);
  Visits.push_back(
      {&Reached.Site,
       Under.RankTest || !Suspects.empty() ? Reached.constraints()
                                           : Constraints(),
       Under,
       /*IsUnseen=*/false, Given ? Reached.Comm : nullptr, Arms.Since,
       !Visited.insert(Reached.Context.placeOf(Reached.Site)).second,
       Reached.number(mpi::Role::Root).has(FromRank)});
  if (Under.RankTest)
    UnderRankTest.insert(&Reached.Site);
  const Communicator *Comm = Reached.participants();
  const Argument *Root = Reached.argument(mpi::Role::Root);
  // After the test, a guess may be what keeps every rank away.
  if (!Arms.RankTest || Under.GuessedAt > Arms.RankTestedAt || !Comm ||
      Comm->Is == Communicator::Kind::Inter || Reached.mayBeInter() ||
      !Comm->Rank.symbol() || Reached.range(Comm->Size).High < 2 ||
      (Root && Root->Holds.Named) || Visits.back().TakesRank ||
      isAmongNeighbors(Reached.Called) || sendsCommand(Unit, Reached) ||
      isForWorkersOnly(Unit, Reached))
    return;
  if (Arms.StoredRank && !(Given && Stored.isRankIn(*Arms.StoredRank, Reached)))
    return;
  Integer Rank = Arms.StoredRank ? Integer(*Arms.StoredRank) : Comm->Rank;
  DivergentCollective Found{Reached.Context.placeOf(Reached.Site),
                            &Reached.Called, Arms.RankTest};
  Interval Ranks = Reached.range(Rank);
  // A stored rank is negative until it is asked for, or outside a group.
  if (Ranks.High < 0)
    return;
  if (Ranks.isSingle() || Reached.constraints().decide(Rank) == true)
    Found.Rank = Ranks.isSingle() ? Ranks.Low : 0;
  Integer Distance =
      Rank - (Found.Rank ? *Found.Rank : Reached.number(mpi::Role::Root));
  if (std::optional<bool> IsOther = Reached.constraints().decide(Distance)) {
    Found.IsLeftOut = *IsOther;
    Suspects.push_back({Found, Distance, Visits.size() - 1});
  }
}

void DivergentCollectives::meet(const ir::Node &Site,
                                llvm::ArrayRef<Value> Arguments,
                                const Constraints &Known,
                                const OpenBranches &Under) {
  bool TakesRank = llvm::any_of(
      Arguments, [](const Value &Each) { return Each.Number.has(FromRank); });
  bool TakesCommunicator =
      llvm::any_of(Site.Operands, [](const ir::Node *Each) {
        return Each->Ty->is(ir::TypeKind::Handle);
      });
  // What is given a format and values only prints.
  bool Prints = llvm::any_of(Site.Operands, [&](const ir::Node *Each) {
    return Each != Site.Operands.back() &&
           Each->unconverted().is(ir::NodeKind::String) &&
           Each->unconverted().Name.find('%') != std::string::npos;
  });
  if (!Prints && (Under.RankTest || TakesRank || (TakesCommunicator && Under)))
    Visits.push_back({.Site = &Site,
                      .Known = Under.RankTest ? Known : Constraints(),
                      .Under = Under,
                      .IsUnseen = true,
                      .TakesRank = TakesRank});
}

void DivergentCollectives::meetAbort(const Constraints &Known,
                                     const OpenBranches &Under) {
  if (!Suspects.empty())
    Visits.push_back({.Known = Known, .Under = Under, .Aborts = true});
}

static bool shareData(const mpi::Procedure &Called, const ir::Node &A,
                      const ir::Node &B) {
  return Called.Transfers.empty() ||
         llvm::any_of(Called.Transfers, [&](const mpi::Transfer &Mine) {
           std::string Name = nameIn(A.operand(Mine.Buffer));
           return !Name.empty() &&
                  llvm::any_of(
                      Called.Transfers, [&](const mpi::Transfer &Theirs) {
                        return nameIn(B.operand(Theirs.Buffer)) == Name;
                      });
         });
}

/// Whether only the ranks that miss the lone collective get here. That needs no
/// branch around the place if the others have aborted on their way.
static bool isForOthers(const Constraints &Known, const Integer &Distance,
                        const DivergentCollective &Divergent) {
  return Known.decide(Distance) == !Divergent.IsLeftOut;
}

bool DivergentCollectives::mayAnswer(const Visit &Other,
                                     const Suspect &Divergent) const {
  if (Other.Known.decide(Divergent.Distance) == Divergent.Found.IsLeftOut)
    return false;
  // Some ranks may be parked while another says why the program fails.
  if (Other.Aborts)
    return &Other > &Visits[Divergent.At] &&
           Other.Under.Since <=
               std::max(Other.Under.RankTestedAt,
                        Visits[Divergent.At].Under.RankTestedAt);
  // An unknown condition may be a test of the rank in disguise.
  bool IsGuessed =
      Other.Under.GuessedAt > Visits[Divergent.At].Under.AroundRankTest ||
      (Other.Under.GuessedAt && &Other < &Visits[Divergent.At]);
  if (Other.IsUnseen)
    return Other.Under.RankTest || Other.TakesRank || IsGuessed;
  const ir::Node &Site = *Divergent.Found.Where.front();
  if (Unit.procedure(*Other.Site)->BaseName !=
          Divergent.Found.Called->BaseName ||
      (Other.Site->Where != Site.Where && !Unit.mayPair(Site, *Other.Site)))
    return false;
  return Other.Under.RankTest || Other.TakesRank ||
         isForOthers(Other.Known, Divergent.Distance, Divergent.Found) ||
         (IsGuessed && !Other.IsRepeat &&
          shareData(*Divergent.Found.Called, Site, *Other.Site));
}

/// The other ranks' part lies between the collectives that all ranks make.
bool DivergentCollectives::isAnswered(const Suspect &Divergent) const {
  const Visit &Own = Visits[Divergent.At];
  unsigned Around = Own.Under.AroundRankTest;
  auto MayAnswer = [&](const Visit &Other) {
    return mayAnswer(Other, Divergent);
  };
  auto IsCommon = [&](const Visit &Other) {
    return Own.Comm && Other.Comm == Own.Comm && !Other.Under.RankTest &&
           !Other.TakesRank && (Other.Inside == 0 || Other.Inside == Around) &&
           !isForOthers(Other.Known, Divergent.Distance, Divergent.Found);
  };
  llvm::ArrayRef<Visit> All = Visits;
  return llvm::any_of(All.drop_front(Divergent.At).take_until(IsCommon),
                      MayAnswer) ||
         std::any_of(All.take_front(Divergent.At).rbegin(),
                     std::find_if(All.take_front(Divergent.At).rbegin(),
                                  All.rend(), IsCommon),
                     MayAnswer);
}

void DivergentCollectives::endRun(bool IsComplete) {
  for (const Suspect &Divergent : Suspects) {
    const ir::Node *Site = Divergent.Found.Where.front();
    if (isAnswered(Divergent))
      Excused.insert(Site);
    else if (IsComplete)
      Unanswered.try_emplace(Site, Divergent.Found);
  }
  Visits.clear();
  Visited.clear();
  Suspects.clear();
}

std::vector<DivergentCollective> DivergentCollectives::conclude() const {
  std::vector<DivergentCollective> All;
  for (const auto &[Site, Found] : Unanswered)
    if (!Excused.contains(Site) &&
        llvm::none_of(UnderRankTest, [&](const ir::Node *Other) {
          return Other->Owner != Site->Owner &&
                 Unit.procedure(*Other)->BaseName == Found.Called->BaseName &&
                 Unit.mayPair(*Site, *Other);
        }))
      All.push_back(Found);
  return All;
}

} // namespace mpitidy::engine
