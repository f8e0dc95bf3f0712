#include "checks/support/verdicts/CallEvidence.h"

#include "checks/support/messages/Wording.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

namespace mpitidy::checks {

using engine::Certainty;
using engine::Significance;

/// Loops over more ranks than this are not unrolled, so such a world knows
/// little but its ranks.
constexpr int LargestExactWorld = 64;

static std::uint64_t argumentsThatMatter(const engine::MpiCall &Reached) {
  std::uint64_t Mask = 0;
  for (const engine::Argument &Each : Reached.arguments())
    Mask |= static_cast<std::uint64_t>(Each.Matters != Significance::None)
            << Each.Index;
  for (const engine::Footprint &Each : Reached.footprints())
    if (Each.Matters == Significance::None)
      Mask &= ~(std::uint64_t{1} << Each.Buffer->Index);
  // A call without arguments is free of faults as a whole.
  return Reached.arguments().empty() ? 1 : Mask;
}

static void noteCircumstances(Fault &Found, ir::Range At,
                              const engine::CallContext &Way,
                              const engine::RunPlan &Run) {
  for (auto [Branch, Holds] : Way.Chosen)
    noteChoice(Found, *Branch, Holds);
  if (Run.Processes != 0)
    Found.note(At,
               llvm::formatv("with {0}, at rank {1}",
                             quantity(Run.Processes, "process", "processes"),
                             Run.Rank));
}

void CallEvidence::record(const engine::MpiCall &Reached, unsigned Group,
                          const Fault *Found) {
  const engine::RunPlan &Run = Reached.plan();
  if (Reached.Context.WentWrong && Run.Processes != 0)
    return;
  Record &Kept = Open.Records[{contextOf(Reached), Group}];
  Kept.Tabulated = std::max(Kept.Tabulated, Reached.tabulatedProcesses());
  if (!Found) {
    Kept.Cleared |= argumentsThatMatter(Reached);
    return;
  }
  Certainty Now = Found->IsFirm ? Certainty::Sure : Reached.Context.Reached;
  if (!Kept.take({contextOf(Reached), *Found, Group, Run.Processes,
                  !Reached.Context.Chosen.empty()},
                 Now, Run.Rank))
    return;
  // A datatype that is built wrongly is one fault, whoever uses it.
  bool IsAtCall = Found->Where == Reached.Site.Where;
  for (const ir::Node *Caller : llvm::reverse(Reached.Context.Stack))
    if (Caller->Where)
      Kept.Worst->Found.Notes.push_back(
          {.Where = Caller->Where,
           .Message = IsAtCall ? "called from here" : "reached from here",
           .IsAtCaller = IsAtCall});
  noteCircumstances(Kept.Worst->Found, Reached.Site.Where, Reached.Context,
                    Run);
}

void CallEvidence::record(const engine::ResourceFault &Misuse, unsigned Group,
                          const Fault &Found) {
  const engine::RunPlan &Run = Misuse.Plan;
  if (Misuse.Context.WentWrong && Run.Processes != 0)
    return;
  Record &Kept = Open.Records[{Misuse.Of.MadeAt, Group}];
  if (!Kept.take({Misuse.Of.MadeAt, Found, Group, Run.Processes,
                  !Misuse.Context.Chosen.empty()},
                 Certainty::Sure, Run.Rank))
    return;
  Fault &Told = Kept.Worst->Found;
  Told.ClaimsAnyCount = Misuse.Context.IsInLoopOverRanks;
  for (const ir::Node *Caller : llvm::reverse(Misuse.Context.Stack))
    Told.note(Caller->Where, "reached from here");
  noteCircumstances(Told, Told.Where, Misuse.Context, Run);
}

bool CallEvidence::Record::take(Verdict Made, Certainty Now, int AtRank) {
  FixesDiffer |= Worst && Worst->Found.Fix != Made.Found.Fix;
  if (Worst && std::pair(Reached, Rank) <= std::pair(Now, AtRank))
    return false;
  Reached = Now;
  Rank = AtRank;
  Worst = std::move(Made);
  return true;
}

void CallEvidence::closeWorld(const engine::World &Finished) {
  Open.Of = Finished;
  Open.Of.Exchanged = nullptr;
  if (!Finished.IsExtra)
    Closed.push_back(std::move(Open));
  Open = {};
}

const CallEvidence::Record *
CallEvidence::WorldEvidence::find(const Case &Wanted) const {
  const auto *Found = Records.find(Wanted);
  return Found == Records.end() ? nullptr : &Found->second;
}

const CallEvidence::Record *
CallEvidence::WorldEvidence::proof(const Case &Wanted) const {
  const Record *Kept = find(Wanted);
  if (!Kept || !Kept->Worst)
    return nullptr;
  bool InEveryState = Kept->Reached == Certainty::Guessed && !Of.IsPartial &&
                      !Kept->clears(Kept->Worst->Found);
  return Kept->Reached == Certainty::Sure || InEveryState ? Kept : nullptr;
}

bool CallEvidence::WorldEvidence::isFreeOf(const Case &Wanted,
                                           const Fault &Found) const {
  if (proof(Wanted) ||
      (Of.Processes > LargestExactWorld && !Found.IsAboutRanks))
    return false;
  const Record *Kept = find(Wanted);
  return Of.IsPartial || (Kept && (Kept->Worst || Kept->clears(Found)));
}

bool CallEvidence::hasSuspects() const {
  return llvm::any_of(Closed, [](const WorldEvidence &Each) {
    return llvm::any_of(Each.Records, [&](const auto &Entry) {
      return Each.proof(Entry.first);
    });
  });
}

bool CallEvidence::needsMoreWorlds() const {
  auto Worlds = llvm::drop_begin(Closed);
  // A call that lies beyond the budget of small worlds does so in large ones.
  bool RanOut =
      !Worlds.empty() && llvm::all_of(Worlds, [](const WorldEvidence &Each) {
        return Each.Of.IsPartial;
      });
  for (const auto &[Wanted, Kept] : Closed.front().Records)
    if (!RanOut && llvm::none_of(Worlds, [&](const WorldEvidence &Each) {
          return Each.find(Wanted);
        }))
      return true;
  return llvm::any_of(Worlds, [&](const WorldEvidence &Each) {
    return llvm::any_of(Each.Records, [&](const auto &Entry) {
      return Each.proof(Entry.first) && !Closed.front().proof(Entry.first);
    });
  });
}

/// The counts that the program may be meant for.
std::vector<const CallEvidence::WorldEvidence *>
CallEvidence::remaining(const Case &Wanted) const {
  std::vector<const WorldEvidence *> Left;
  for (const WorldEvidence &Each : llvm::drop_begin(Closed))
    if (!Each.Of.Rejected)
      Left.push_back(&Each);
  // If it goes wrong at every count, that tells none from another.
  auto WentWrong = [](const WorldEvidence *Each) {
    return Each->Of.WentWrong && !Each->Of.IsGiven;
  };
  if (!llvm::all_of(Left, WentWrong))
    llvm::erase_if(Left, WentWrong);
  // A table with an entry for each of N ranks is not meant for fewer.
  auto Tabulated = llvm::find_if(Left, [&](const WorldEvidence *Each) {
    const Record *Kept = Each->find(Wanted);
    return Kept && Kept->Tabulated == Each->Of.Processes && !Each->Of.IsGiven;
  });
  if (Tabulated != Left.end())
    Left.erase(Left.begin(), Tabulated);
  return Left;
}

/// A symbolic run takes a count or a partner that differs by rank for one that
/// may be anything. The worlds know which of them go together.
bool CallEvidence::isRefuted(const Case &Wanted) const {
  bool Reached = false;
  for (const WorldEvidence *Each : remaining(Wanted)) {
    const Record *Kept = Each->find(Wanted);
    if (Kept && Kept->Worst)
      return false;
    Reached |= Kept && !Each->Of.IsPartial;
  }
  return Reached;
}

const CallEvidence::WorldEvidence *
CallEvidence::failsAtEveryCount(const Case &Wanted) const {
  std::vector<const WorldEvidence *> Left = remaining(Wanted);
  std::vector<const WorldEvidence *> Failing;
  llvm::copy_if(Left, std::back_inserter(Failing),
                [&](const WorldEvidence *Each) { return Each->proof(Wanted); });
  if (Failing.empty())
    return nullptr;
  if (Failing.front()->Of.IsGiven)
    return Failing.front();
  const Fault &First = Failing.front()->proof(Wanted)->Worst->Found;
  const Fault &Last = Failing.back()->proof(Wanted)->Worst->Found;
  bool MoreMayCure = First.Check == Last.Check && Last.Excess &&
                     Last.Excess < First.Excess && !Closed.back().Of.Rejected;
  bool IsAcquitted = llvm::any_of(Left, [&](const WorldEvidence *Each) {
    return Each->isFreeOf(Wanted, First);
  });
  return MoreMayCure || IsAcquitted ? nullptr : Failing.front();
}

/// A world in which code that computes both sides from the size goes wrong,
/// although nothing else there says that the count is not meant.
const CallEvidence::WorldEvidence *
CallEvidence::breaksItsClaim(const Case &Wanted) const {
  for (const WorldEvidence *Each : remaining(Wanted)) {
    const Record *Kept = Each->proof(Wanted);
    if (!Kept || !Kept->Worst->Found.ClaimsAnyCount ||
        Each->Of.MayHaveRejected || Each->Of.WentWrong)
      continue;
    if (llvm::none_of(Each->Records, [&](const auto &Entry) {
          const Record *Other = Each->proof(Entry.first);
          return Other && !Other->Worst->Found.ClaimsAnyCount &&
                 !failsAtEveryCount(Entry.first);
        }))
      return Each;
  }
  return nullptr;
}

Verdict CallEvidence::verdictFrom(const WorldEvidence &Witness,
                                  const Case &Wanted) const {
  const Record &Kept = *Witness.proof(Wanted);
  Verdict Made = *Kept.Worst;
  // Other input may need the code as it is.
  Made.FixIsDisputed = Kept.FixesDiffer ||
                       (Kept.clears(Made.Found) && !Made.Found.FixOnlyAdds) ||
                       (Made.NeedsInput && !Made.Found.FixSuitsAll);
  if (Made.Processes == 0 || Kept.Tabulated == Made.Processes)
    return Made;
  for (const WorldEvidence *Each : remaining(Wanted)) {
    const Record *Other = Each->proof(Wanted);
    Made.FixIsDisputed |=
        Other ? Other->Worst->Found.Fix != Made.Found.Fix &&
                    Each->Of.Processes <= LargestExactWorld
              : !Made.Found.FixSuitsAll && Each->isFreeOf(Wanted, Made.Found);
  }
  return Made;
}

std::vector<Verdict> CallEvidence::decide(bool IsWholeStory) {
  std::vector<Verdict> Verdicts;
  std::set<Case> Decided;
  for (const WorldEvidence &Each : Closed) {
    for (const Case &Wanted : llvm::make_first_range(Each.Records)) {
      if (!Each.proof(Wanted) || !Decided.insert(Wanted).second)
        continue;
      if (Each.Of.Processes == 0 && isRefuted(Wanted))
        continue;
      const WorldEvidence *Witness =
          Each.Of.Processes == 0 ? &Each : failsAtEveryCount(Wanted);
      if (!Witness && IsWholeStory)
        Witness = breaksItsClaim(Wanted);
      if (Witness)
        Verdicts.push_back(verdictFrom(*Witness, Wanted));
    }
  }
  Closed.clear();
  return Verdicts;
}

} // namespace mpitidy::checks
