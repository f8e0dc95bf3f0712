#include "lib/engine/divergence/DivergentCollectives.h"

#include "lib/analysis/AccessPath.h"
#include "lib/engine/divergence/RankSpecificCalls.h"
#include "lib/engine/trace/Trace.h"

namespace mpitidy::engine {

static void notePass(Trace *Log, const ir::Node &Site, const llvm::Twine &Why) {
  if (Log)
    Log->noteReason(Site, Site.Name +
                              " is under a test of the rank, but is not "
                              "reported as divergent: " +
                              Why);
}

/// For a collective under a test of the rank: says why that test may keep no
/// rank away that has to come, or returns null.
const char *DivergentCollectives::whyExempt(const MpiCall &Reached,
                                            const OpenBranches &Under,
                                            const OpenBranches &Arms) const {
  const Communicator *Comm = Reached.participants();
  const Argument *Root = Reached.argument(mpi::Role::Root);
  if (!Arms.RankTest)
    return "the test guards a jump or a return, and does not enclose the call";
  if (Under.GuessedAt > Arms.RankTestedAt)
    return "an unknown condition after the test may keep every rank away";
  if (!Comm)
    return "it is not known which processes take part";
  if (Comm->Is == Communicator::Kind::Inter || Reached.mayBeInter() ||
      (Root && Root->Holds.Named))
    return "its communicator may be an intercommunicator";
  if (!Comm->Rank.symbol() || Reached.range(Comm->Size).High < 2)
    return "its communicator may hold only the ranks that come here";
  if (Reached.number(mpi::Role::Root).has(FromRank))
    return "its root is computed from the rank";
  if (isAmongNeighbors(Reached.Called))
    return "only neighbours take part in it";
  if (sendsCommand(Unit, Reached))
    return "it seems to send a command to workers that wait elsewhere";
  if (isForWorkersOnly(Unit, Reached))
    return "it seems to be written for the ranks that are not the root";
  return nullptr;
}

void DivergentCollectives::meet(const MpiCall &Reached,
                                const OpenBranches &Under,
                                const OpenBranches &Arms) {
  if (!Reached.Called.IsCollective)
    return;
  // The collectives of a window or a file have an order of their own.
  const Argument *Given = Reached.argument(mpi::Role::Comm);
  Visits.push_back(
      {.Site = &Reached.Site,
       .Known = Under.RankTest || !Suspects.empty() ? Reached.constraints()
                                                    : Constraints(),
       .Under = Under,
       .Comm = Given ? Reached.Comm : nullptr,
       .InnermostBranch = Arms.Since,
       .IsRepeat =
           !Visited.insert(Reached.Context.placeOf(Reached.Site)).second,
       .TakesRank = Reached.number(mpi::Role::Root).has(FromRank)});
  Trace *Log = Under.RankTest ? Reached.plan().Log : nullptr;
  if (const char *Why = whyExempt(Reached, Under, Arms)) {
    notePass(Log, Reached.Site, Why);
    return;
  }
  const Integer &Rank = Reached.participants()->Rank;
  DivergentCollective Found{Reached.Context.placeOf(Reached.Site),
                            &Reached.Called, Arms.RankTest};
  Interval Ranks = Reached.range(Rank);
  if (Ranks.isSingle() || Reached.constraints().decide(Rank) == true)
    Found.Rank = Ranks.isSingle() ? Ranks.Low : 0;
  Integer Distance =
      Rank - (Found.Rank ? *Found.Rank : Reached.number(mpi::Role::Root));
  std::optional<bool> IsOther = Reached.constraints().decide(Distance);
  if (!IsOther) {
    notePass(Log, Reached.Site,
             "the test singles out neither one rank of its communicator nor "
             "its root");
    return;
  }
  Found.IsLeftOut = *IsOther;
  Suspects.push_back({Found, Distance, Visits.size() - 1, Log});
}

void DivergentCollectives::meet(const ir::Node &Site, std::uint64_t Collectives,
                                llvm::ArrayRef<Value> Arguments,
                                const Constraints &Known,
                                const OpenBranches &Under) {
  bool TakesRank = llvm::any_of(
      Arguments, [](const Value &Each) { return Each.Number.has(FromRank); });
  bool TakesCommunicator =
      llvm::any_of(Site.Operands, [](const ir::Node *Each) {
        return Each->Ty->is(ir::TypeKind::Handle);
      });
  if (Collectives &&
      (Under.RankTest || TakesRank || (TakesCommunicator && Under)))
    Visits.push_back({.Site = &Site,
                      .Known = Under.RankTest ? Known : Constraints(),
                      .Under = Under,
                      .MayCall = Collectives,
                      .TakesRank = TakesRank});
}

void DivergentCollectives::meetAbort(const Constraints &Known,
                                     const OpenBranches &Under) {
  if (!Suspects.empty())
    Visits.push_back({.Known = Known, .Under = Under, .Aborts = true});
}

/// Whether two calls of the procedure name a common buffer, or need none.
static bool shareData(const mpi::Procedure &Called, const ir::Node &A,
                      const ir::Node &B) {
  auto NameIn = [](const ir::Node &Call, const mpi::Transfer &Data) {
    return analysis::AccessPath(Call.operand(Data.Buffer)).name();
  };
  return Called.Transfers.empty() ||
         llvm::any_of(Called.Transfers, [&](const mpi::Transfer &Mine) {
           llvm::StringRef Name = NameIn(A, Mine);
           return !Name.empty() &&
                  llvm::any_of(Called.Transfers,
                               [&](const mpi::Transfer &Theirs) {
                                 return NameIn(B, Theirs) == Name;
                               });
         });
}

/// Whether `Known` holds only at the ranks that miss the divergent collective.
/// That needs no enclosing branch if the other ranks have aborted on their way.
static bool isForOthers(const Constraints &Known, const Integer &Distance,
                        const DivergentCollective &Divergent) {
  return Known.decide(Distance) == !Divergent.IsLeftOut;
}

/// Whether the ranks that miss the suspect may come to `Other`, and there
/// either take part in the same collective or end the program.
bool DivergentCollectives::mayMatch(const Visit &Other,
                                    const Suspect &Divergent) const {
  if (Other.Known.decide(Divergent.Distance) == Divergent.Found.IsLeftOut)
    return false;
  // Some ranks may wait here while another reports an error and aborts.
  if (Other.Aborts)
    return &Other > &Visits[Divergent.At] &&
           Other.Under.Since <=
               std::max(Other.Under.RankTestedAt,
                        Visits[Divergent.At].Under.RankTestedAt);
  // An unknown condition may be a test of the rank in disguise.
  bool IsGuessed =
      Other.Under.GuessedAt > Visits[Divergent.At].Under.AroundRankTest ||
      (Other.Under.GuessedAt && &Other < &Visits[Divergent.At]);
  const ir::Node &Site = *Divergent.Found.Where.front();
  if (Other.MayCall)
    return (Other.MayCall & link::keyOf(Site).bit()) &&
           (Other.Under.RankTest || Other.TakesRank || IsGuessed);
  if (Unit.procedure(*Other.Site)->BaseName !=
          Divergent.Found.Called->BaseName ||
      (Other.Site->Where != Site.Where &&
       !analysis::ModuleIndex::mayPair(Site, *Other.Site)))
    return false;
  return Other.Under.RankTest || Other.TakesRank ||
         isForOthers(Other.Known, Divergent.Distance, Divergent.Found) ||
         (IsGuessed && !Other.IsRepeat &&
          shareData(*Divergent.Found.Called, Site, *Other.Site));
}

/// Returns a visit that may match the suspect, or null. It must lie between the
/// nearest collectives that all ranks make on the same communicator.
const DivergentCollectives::Visit *
DivergentCollectives::findMatch(const Suspect &Divergent) const {
  assert(Divergent.At < Visits.size() && "a suspect is a visit of this run");
  const Visit &Own = Visits[Divergent.At];
  auto IsCommon = [&](const Visit &Other) {
    return Own.Comm && Other.Comm == Own.Comm && !Other.Under.RankTest &&
           !Other.TakesRank &&
           (Other.InnermostBranch == 0 ||
            Other.InnermostBranch == Own.Under.AroundRankTest) &&
           !isForOthers(Other.Known, Divergent.Distance, Divergent.Found);
  };
  auto Search = [&](auto &&Range) -> const Visit * {
    for (const Visit &Other : Range) {
      if (IsCommon(Other))
        break;
      if (mayMatch(Other, Divergent))
        return &Other;
    }
    return nullptr;
  };
  llvm::ArrayRef<Visit> All = Visits;
  llvm::ArrayRef<Visit> Earlier = All.take_front(Divergent.At);
  const Visit *Later = Search(All.drop_front(Divergent.At));
  return Later ? Later : Search(llvm::reverse(Earlier));
}

/// Whether another function has the other ranks' part of the collective.
bool DivergentCollectives::isMatchedElsewhere(
    const DivergentCollective &Found) const {
  const std::int64_t Maker = Found.Rank.value_or(0) + Found.IsLeftOut;
  return Unit.hasOtherHalf(*Found.Test->Owner, *Found.Where.front(), Maker);
}

void DivergentCollectives::traceOutcome(const Suspect &Divergent,
                                        const Visit *Match,
                                        bool IsComplete) const {
  Trace *Log = Divergent.Log;
  const ir::Node &Site = *Divergent.Found.Where.front();
  if (Match && Match->Aborts) {
    notePass(Log, Site, "the other ranks may abort the program");
  } else if (Match) {
    notePass(Log, Site,
             Match->MayCall
                 ? "the other ranks may match it in a call out of view"
                 : "the other ranks may come to a matching call");
    Log->noteReason(*Match->Site,
                    "this call may match the guarded " + Site.Name);
  } else if (!IsComplete) {
    notePass(Log, Site,
             "the run has spent its budget, or the source has errors");
  } else if (Excused.contains(&Site)) {
    notePass(Log, Site, "it was matched on another path that leads to it");
  } else if (isMatchedElsewhere(Divergent.Found)) {
    notePass(Log, Site,
             "another function has a matching call under a test of the rank");
  } else {
    Log->noteReason(Site, Site.Name +
                              " is under a test of the rank and unmatched; it "
                              "is divergent unless a caller's run matches it");
  }
}

void DivergentCollectives::endRun(bool IsComplete) {
  for (const Suspect &Divergent : Suspects) {
    const ir::Node *Site = Divergent.Found.Where.front();
    const Visit *Match = findMatch(Divergent);
    if (Match)
      Excused.insert(Site);
    else if (IsComplete)
      Unmatched.try_emplace(Site, Divergent.Found);
    if (Divergent.Log)
      traceOutcome(Divergent, Match, IsComplete);
  }
  Visits.clear();
  Visited.clear();
  Suspects.clear();
}

std::vector<DivergentCollective> DivergentCollectives::conclude() const {
  std::vector<DivergentCollective> All;
  for (const auto &[Site, Found] : Unmatched) {
    DivergentCollective &Added = All.emplace_back(Found);
    if (Excused.contains(Site))
      Added.MatchedBy = Counterpart::OnAnotherPath;
    else if (isMatchedElsewhere(Found))
      Added.MatchedBy = Counterpart::InAnotherFunction;
  }
  return All;
}

} // namespace mpitidy::engine
