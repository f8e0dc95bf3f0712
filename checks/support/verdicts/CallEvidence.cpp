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

static std::uint64_t argumentsThatMatter(const engine::Call &Reached) {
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
                              const engine::Plan &Run) {
  for (auto [Branch, Holds] : Way.Chosen)
    noteChoice(Found, *Branch, Holds);
  if (Run.Processes != 0)
    Found.note(At,
               llvm::formatv("with {0}, at rank {1}",
                             quantity(Run.Processes, "process", "processes"),
                             Run.Rank));
}

void Jury::hear(const engine::Call &Reached, unsigned Group,
                const Fault *Found) {
  const engine::Plan &Run = Reached.plan();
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

void Jury::hear(const engine::Mishap &Met, unsigned Group, const Fault &Found) {
  const engine::Plan &Run = Met.Planned;
  if (Met.Context.WentWrong && Run.Processes != 0)
    return;
  Record &Kept = Open.Records[{Met.Of.MadeAt, Group}];
  if (!Kept.take({Met.Of.MadeAt, Found, Group, Run.Processes,
                  !Met.Context.Chosen.empty()},
                 Certainty::Sure, Run.Rank))
    return;
  Fault &Told = Kept.Worst->Found;
  Told.ClaimsAnyCount = Met.Context.IsInLoopOverRanks;
  for (const ir::Node *Caller : llvm::reverse(Met.Context.Stack))
    Told.note(Caller->Where, "reached from here");
  noteCircumstances(Told, Told.Where, Met.Context, Run);
}

bool Jury::Record::take(Verdict Made, Certainty Now, int AtRank) {
  FixesDiffer |= Worst && Worst->Found.Fix != Made.Found.Fix;
  if (Worst && std::pair(Reached, Rank) <= std::pair(Now, AtRank))
    return false;
  Reached = Now;
  Rank = AtRank;
  Worst = std::move(Made);
  return true;
}

void Jury::closeWorld(const engine::World &Finished) {
  Open.Of = Finished;
  Open.Of.Exchanged = nullptr;
  if (!Finished.IsExtra)
    Closed.push_back(std::move(Open));
  Open = {};
}

const Jury::Record *Jury::Hearing::find(const Case &Wanted) const {
  const auto *Found = Records.find(Wanted);
  return Found == Records.end() ? nullptr : &Found->second;
}

const Jury::Record *Jury::Hearing::proof(const Case &Wanted) const {
  const Record *Kept = find(Wanted);
  if (!Kept || !Kept->Worst)
    return nullptr;
  bool InEveryState = Kept->Reached == Certainty::Guessed && !Of.IsPartial &&
                      !Kept->clears(Kept->Worst->Found);
  return Kept->Reached == Certainty::Sure || InEveryState ? Kept : nullptr;
}

bool Jury::Hearing::acquits(const Case &Wanted, const Fault &Found) const {
  if (proof(Wanted) ||
      (Of.Processes > LargestExactWorld && !Found.IsAboutRanks))
    return false;
  const Record *Kept = find(Wanted);
  return Of.IsPartial || (Kept && (Kept->Worst || Kept->clears(Found)));
}

bool Jury::hasSuspects() const {
  return llvm::any_of(Closed, [](const Hearing &Each) {
    return llvm::any_of(Each.Records, [&](const auto &Entry) {
      return Each.proof(Entry.first);
    });
  });
}

bool Jury::needsMoreWorlds() const {
  auto Worlds = llvm::drop_begin(Closed);
  // A call that lies beyond the budget of small worlds does so in large ones.
  bool RanOut =
      !Worlds.empty() && llvm::all_of(Worlds, [](const Hearing &Each) {
        return Each.Of.IsPartial;
      });
  for (const auto &[Wanted, Kept] : Closed.front().Records)
    if (!RanOut && llvm::none_of(Worlds, [&](const Hearing &Each) {
          return Each.find(Wanted);
        }))
      return true;
  return llvm::any_of(Worlds, [&](const Hearing &Each) {
    return llvm::any_of(Each.Records, [&](const auto &Entry) {
      return Each.proof(Entry.first) && !Closed.front().proof(Entry.first);
    });
  });
}

/// The counts that the program may be meant for.
std::vector<const Jury::Hearing *> Jury::remaining(const Case &Wanted) const {
  std::vector<const Hearing *> Left;
  for (const Hearing &Each : llvm::drop_begin(Closed))
    if (!Each.Of.Rejected)
      Left.push_back(&Each);
  // If it goes wrong at every count, that tells none from another.
  auto WentWrong = [](const Hearing *Each) {
    return Each->Of.WentWrong && !Each->Of.IsGiven;
  };
  if (!llvm::all_of(Left, WentWrong))
    llvm::erase_if(Left, WentWrong);
  // A table with an entry for each of N ranks is not meant for fewer.
  auto Tabulated = llvm::find_if(Left, [&](const Hearing *Each) {
    const Record *Kept = Each->find(Wanted);
    return Kept && Kept->Tabulated == Each->Of.Processes && !Each->Of.IsGiven;
  });
  if (Tabulated != Left.end())
    Left.erase(Left.begin(), Tabulated);
  return Left;
}

/// A symbolic run takes a count or a partner that differs by rank for one that
/// may be anything. The worlds know which of them go together.
bool Jury::isRefuted(const Case &Wanted) const {
  bool Reached = false;
  for (const Hearing *Each : remaining(Wanted)) {
    const Record *Kept = Each->find(Wanted);
    if (Kept && Kept->Worst)
      return false;
    Reached |= Kept && !Each->Of.IsPartial;
  }
  return Reached;
}

const Jury::Hearing *Jury::failsAtEveryCount(const Case &Wanted) const {
  std::vector<const Hearing *> Left = remaining(Wanted);
  std::vector<const Hearing *> Failing;
  llvm::copy_if(Left, std::back_inserter(Failing),
                [&](const Hearing *Each) { return Each->proof(Wanted); });
  if (Failing.empty())
    return nullptr;
  if (Failing.front()->Of.IsGiven)
    return Failing.front();
  const Fault &First = Failing.front()->proof(Wanted)->Worst->Found;
  const Fault &Last = Failing.back()->proof(Wanted)->Worst->Found;
  bool MoreMayCure = First.Check == Last.Check && Last.Excess &&
                     Last.Excess < First.Excess && !Closed.back().Of.Rejected;
  bool IsAcquitted = llvm::any_of(
      Left, [&](const Hearing *Each) { return Each->acquits(Wanted, First); });
  return MoreMayCure || IsAcquitted ? nullptr : Failing.front();
}

/// A world in which code that computes both sides from the size goes wrong,
/// although nothing else there says that the count is not meant.
const Jury::Hearing *Jury::breaksItsClaim(const Case &Wanted) const {
  for (const Hearing *Each : remaining(Wanted)) {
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

Verdict Jury::verdictFrom(const Hearing &Witness, const Case &Wanted) const {
  const Record &Kept = *Witness.proof(Wanted);
  Verdict Made = *Kept.Worst;
  // Other input may need the code as it is.
  Made.FixIsDisputed = Kept.FixesDiffer ||
                       (Kept.clears(Made.Found) && !Made.Found.FixOnlyAdds) ||
                       (Made.NeedsInput && !Made.Found.FixSuitsAll);
  if (Made.Processes == 0 || Kept.Tabulated == Made.Processes)
    return Made;
  for (const Hearing *Each : remaining(Wanted)) {
    const Record *Other = Each->proof(Wanted);
    Made.FixIsDisputed |=
        Other ? Other->Worst->Found.Fix != Made.Found.Fix &&
                    Each->Of.Processes <= LargestExactWorld
              : !Made.Found.FixSuitsAll && Each->acquits(Wanted, Made.Found);
  }
  return Made;
}

std::vector<Verdict> Jury::decide(bool IsWholeStory) {
  std::vector<Verdict> Verdicts;
  std::set<Case> Decided;
  for (const Hearing &Each : Closed) {
    for (const Case &Wanted : llvm::make_first_range(Each.Records)) {
      if (!Each.proof(Wanted) || !Decided.insert(Wanted).second)
        continue;
      if (Each.Of.Processes == 0 && isRefuted(Wanted))
        continue;
      const Hearing *Witness =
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
