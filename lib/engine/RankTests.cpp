#include "lib/engine/RankTests.h"
#include "lib/engine/Halves.h"
#include "lib/engine/Region.h"

namespace mpitidy::engine {

void RankTests::meet(const Call &Reached, const Doubt &Under,
                     const Doubt &Arms) {
  if (Reached.Called.Kind != mpi::Family::Collective || !Under)
    return;
  Visits.push_back({&Reached.Site, Reached.facts(), Under});
  if (Under.RankTest)
    UnderRankTest.insert(&Reached.Site);
  const Communicator *Comm = Reached.Comm;
  const Argument *Root = Reached.argument(mpi::Role::Root);
  // After the test, a guess may be what keeps every rank away.
  if (!Arms.RankTest || Under.GuessedAt > Arms.RankTestedAt || !Comm ||
      Comm->Is == Communicator::Kind::Inter || !Comm->Rank.symbol() ||
      Reached.range(Comm->Size).High < 2 || (Root && Root->Holds.Named) ||
      isAmongNeighbors(Reached.Called) || sendsCommand(Reached) ||
      isWorkersHalf(Reached))
    return;
  LoneCollective Found{Reached.Context.placeOf(Reached.Site), &Reached.Called,
                       Arms.RankTest};
  Interval Ranks = Reached.range(Comm->Rank);
  if (Ranks.isSingle() || Ranks.Low > 0)
    Found.Rank = Ranks.isSingle() ? Ranks.Low : 0;
  Integer Distance =
      Comm->Rank - (Found.Rank ? *Found.Rank : Reached.number(mpi::Role::Root));
  if (std::optional<bool> IsOther = Reached.facts().decide(Distance)) {
    Found.IsLeftOut = *IsOther;
    Suspects.push_back({Found, Distance});
  }
}

void RankTests::meet(const ir::Node &Site, llvm::ArrayRef<Value> Arguments,
                     const Facts &Known, const Doubt &Under) {
  bool TakesRank = llvm::any_of(
      Arguments, [](const Value &Each) { return Each.Number.has(FromRank); });
  bool TakesCommunicator =
      llvm::any_of(Site.Operands, [](const ir::Node *Each) {
        return Each->Ty->is(ir::TypeKind::Handle);
      });
  if (Under.RankTest || TakesRank || (TakesCommunicator && Under))
    Visits.push_back({&Site, Known, Under, /*IsUnseen=*/true});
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

bool RankTests::mayAnswer(const Visit &Other, const Suspect &Lone) const {
  if (Other.Known.decide(Lone.Distance) == Lone.Found.IsLeftOut)
    return false;
  if (Other.IsUnseen)
    return true;
  const ir::Node &Site = *Lone.Found.Where.front();
  if (Unit.procedure(*Other.Site)->BaseName != Lone.Found.Called->BaseName)
    return false;
  // An unknown condition may be a test of the rank in disguise.
  return Other.Under.RankTest ||
         (Other.Under.GuessedAt &&
          shareData(*Lone.Found.Called, Site, *Other.Site));
}

void RankTests::endRun(bool IsComplete) {
  for (const Suspect &Lone : Suspects) {
    const ir::Node *Site = Lone.Found.Where.front();
    if (llvm::any_of(
            Visits, [&](const Visit &Other) { return mayAnswer(Other, Lone); }))
      Excused.insert(Site);
    else if (IsComplete)
      Unanswered.try_emplace(Site, Lone.Found);
  }
  Visits.clear();
  Suspects.clear();
}

std::vector<LoneCollective> RankTests::conclude() const {
  std::vector<LoneCollective> All;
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
