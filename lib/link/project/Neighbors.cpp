#include "lib/link/project/Neighbors.h"

#include "llvm/ADT/Sequence.h"

#include "llvm/ADT/SetVector.h"

namespace mpitidy::link {

using Definitions = llvm::SetVector<const Definition *>;

/// The halves of a collective are called from one place, or nearly so.
constexpr unsigned LevelsUp = 2;
constexpr unsigned LevelsDown = 3;

static Definitions withCallers(const Definition &Inside) {
  Definitions Found;
  Found.insert(&Inside);
  for (std::size_t Level = 0, Done = 0; Level < LevelsUp; ++Level)
    for (const std::size_t End = Found.size(); Done < End; ++Done)
      for (const Caller &Each : Found[Done]->Callers)
        Found.insert(Each.From);
  return Found;
}

/// The functions that may make the collective, and that its callers call or
/// its unit defines.
static Definitions neighborsOf(const Project &Whole, const Definition &Inside,
                               const CollectiveKey &Made) {
  Definitions Found = withCallers(Inside);
  auto Add = [&](const Definition *Each) {
    if (Each->Does.Collectives & Made.bit())
      Found.insert(Each);
  };
  for (std::size_t Level = 0, Done = 0; Level < LevelsDown; ++Level)
    for (const std::size_t End = Found.size(); Done < End; ++Done)
      for (const Resolution &Each : Found[Done]->Callees)
        llvm::for_each(Each.Targets, Add);
  llvm::for_each(Whole.definitionsIn(Inside.Unit), Add);
  Found.remove_if([&](const Definition *Each) {
    return Each->Own.Text == Inside.Own.Text;
  });
  return Found;
}

bool hasOtherHalf(const Project &Whole, Facts &Known, const Definition &Inside,
                  const CollectiveKey &Made, std::int64_t Rank) {
  auto MayMakeIt = [&](const Definition *Callee) {
    return Callee != &Inside && (Callee->Does.Collectives & Made.bit());
  };
  Definitions Near = neighborsOf(Whole, Inside, Made);
  // A master may be deep in the program while its workers wait near the top.
  Near.insert_range(llvm::drop_begin(reaching(&Inside)));
  for (const Definition *Other : Near) {
    for (const Operation &Each : Other->Own.Operations)
      if (Each.Collective.mayPairWith(Made) &&
          Known.mayExclude(*Other, Each.Guard, Rank))
        return true;
    for (auto [Call, Called] : llvm::zip(Other->Own.Calls, Other->Callees))
      if (llvm::any_of(Called.Targets, MayMakeIt) &&
          Known.mayExclude(*Other, Call.Guard, Rank))
        return true;
  }
  return false;
}

bool mayBeForSomeRanks(const Project &Whole, const Definition &Inside,
                       const CollectiveKey &Made) {
  const Definitions Callers = withCallers(Inside);
  auto IsCalledByAll = [](const Definition *Each) {
    return !Each->IsInTable &&
           llvm::all_of(Each->Callers, [](const Caller &From) {
             return From.Call->IsCertain ||
                    (!From.Call->IsConditional && !From.Call->Guard &&
                     From.Call->Is != CallSummary::Kind::AddressTaken);
           });
  };
  if (!Inside.Callers.empty() && llvm::all_of(Callers, IsCalledByAll))
    return false;
  return llvm::any_of(
      neighborsOf(Whole, Inside, Made), [&](const Definition *Other) {
        return llvm::any_of(Other->Own.Operations, [&](const Operation &Each) {
          return Each.Collective.mayPairWith(Made);
        });
      });
}

bool mayFinalizeAtExit(const Project &Whole, unsigned Unit) {
  llvm::SetVector<unsigned> Linked;
  Linked.insert(Unit);
  if (const Definition *Entry = Whole.entryOf(Unit))
    for (const Definition *Each : reachableFrom(*Entry))
      if (!Each->IsShared)
        Linked.insert(Each->Unit);
  for (const Definition *Each : Whole.startupCode())
    if (Whole.mayBeLinked(Each->Unit, Unit))
      Linked.insert(Each->Unit);
  // Destructors and handlers run at exit, and so may what nothing in view
  // calls.
  auto MayRunAtExit = [](const Definition *Each) {
    return Each->Does.has(Trait::Finalizes) && !Each->Own.IsEntry &&
           (Each->Callers.empty() || Each->IsInTable ||
            llvm::any_of(Each->Callers, [](const Caller &From) {
              return From.Call->IsImplicit ||
                     From.Call->Is == CallSummary::Kind::AddressTaken;
            }));
  };
  return llvm::any_of(Linked, [&](unsigned Each) {
    return llvm::any_of(Whole.definitionsIn(Each), MayRunAtExit);
  });
}

/// The messages, or else the collectives, of a program in which every rank does
/// the same; otherwise none.
static std::vector<const Operation *> operationsOfPart(const Definition &Entry,
                                                       bool AreMessages) {
  std::vector<const Operation *> Found;
  if (Entry.Does.has(Trait::UsesRank))
    return Found;
  for (const Definition *Each : reachableFrom(Entry))
    for (const Operation &Made : Each->Own.Operations)
      if (AreMessages == !Made.Collective.Procedure)
        Found.push_back(&Made);
  return Found;
}

/// Whether each of the messages could be matched by one of the others.
static bool areAnswered(llvm::ArrayRef<const Operation *> Messages,
                        llvm::ArrayRef<const Operation *> Others) {
  return !Messages.empty() && llvm::all_of(Messages, [&](const Operation *Own) {
    return llvm::any_of(Others, [&](const Operation *Other) {
      return Own->Sends != Other->Sends &&
             (!Own->Tag || !Other->Tag || Own->Tag == Other->Tag);
    });
  });
}

bool hasPartnerProgram(const Project &Whole, unsigned Unit) {
  const Definition *Entry = Whole.entryOf(Unit);
  if (!Entry)
    return false;
  const auto Messages = operationsOfPart(*Entry, /*AreMessages=*/true);
  const auto Collectives = operationsOfPart(*Entry, /*AreMessages=*/false);
  if (Messages.empty() && Collectives.empty())
    return false;
  auto IsSameProcedure = [](const Operation *One, const Operation *Other) {
    return One->Collective.Procedure == Other->Collective.Procedure;
  };
  // A master may serve several kinds of worker.
  std::vector<const Operation *> Others;
  for (const Definition *Each : Whole.entries()) {
    if (Each == Entry)
      continue;
    if (!Messages.empty())
      llvm::append_range(Others, operationsOfPart(*Each, /*AreMessages=*/true));
    else if (llvm::equal(Collectives,
                         operationsOfPart(*Each, /*AreMessages=*/false),
                         IsSameProcedure))
      return true;
  }
  return areAnswered(Messages, Others);
}

bool hasResponder(const Project &Whole, const Definition &Asking,
                  std::optional<std::int64_t> Tag) {
  // A file on its own may be one side of any exchange.
  if (Whole.units().size() == 1 && !Whole.isClosed())
    return true;
  auto Responds = [&](const Definition *Each) {
    const auto &All = Each->Own.Operations;
    const auto First = llvm::find_if(
        All, [](const Operation &Made) { return !Made.Collective.Procedure; });
    return Each->Own.Text != Asking.Own.Text && First != All.end() &&
           !First->Sends && (!First->Tag || First->Tag == Tag);
  };
  return llvm::any_of(
      llvm::seq<unsigned>(Whole.units().size()), [&](unsigned Unit) {
        return llvm::any_of(Whole.definitionsIn(Unit), Responds);
      });
}

} // namespace mpitidy::link
