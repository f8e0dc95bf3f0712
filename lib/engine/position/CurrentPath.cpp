#include "lib/engine/position/CurrentPath.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::engine {

/// Older stops are merged into one, which may concern any path.
constexpr std::size_t StopsKept = 32;

/// All the ranks of a world have the same input, so they share their choices.
const Scenario &CurrentPath::choices() const {
  return Net ? Net->Found.Chosen : OwnChoices;
}

Certainty CurrentPath::certainty() const {
  auto Guesses = [](const Frame &Each) {
    return Each.openBranches().is(OpenBranches::Kind::Opaque);
  };
  if (ScenarioMayHaveStopped)
    return Certainty::CallerDependent;
  bool CalleeGuesses = llvm::any_of(llvm::drop_begin(Stack.frames()), Guesses);
  if (!CalleeGuesses && !Guesses(Stack.frames().front()))
    return Certainty::Sure;
  if (!choices().empty())
    return Certainty::CallerDependent;
  return CalleeGuesses ? Certainty::UnderCalleeBranch
                       : Certainty::UnderUnknownBranch;
}

CallContext CurrentPath::context() const {
  OpenBranches Open = Stack.openBranches();
  return {.Stack = Stack.sites(),
          .Locals = Stack.frames().back().Locals,
          .Chosen = choices(),
          .Reached = certainty(),
          .UnknownCondition = Open.UnknownCondition,
          .RankWasTested = (TestedTraits & FromRank) != 0,
          .RankWasBounded = RankWasBounded,
          .IsInLoopOverRanks = LoopTraits != 0,
          .WentWrong = Ended.WentWrong,
          .IsDefinite = !Open.HidesCalls,
          .Premise = Premise};
}

bool CurrentPath::followsFrom(const Status &Earlier, bool PastReturns) const {
  OpenBranches Open;
  for (const Frame &Each : Stack.frames()) {
    Open |= Each.Enclosing;
    // The code after an early return is meant to be reached.
    for (const PendingJump &Away : Each.Jumps)
      if (Away.Label != PendingJump::ReturnLabel ||
          Each.EnteredAt > Earlier.Since || !PastReturns)
        Open |= Away.Under;
  }
  // After a test of a request, any guard may follow from its outcome.
  const unsigned GuessedAt = Earlier.Flag || Earlier.ActiveAmong
                                 ? Open.GuessedAt
                                 : std::min(Open.GuessedAt, Open.RelatedAt);
  return !ScenarioMayHaveStopped &&
         (Earlier.IsPartial ? Open.Since : GuessedAt) <= Earlier.Since;
}

void CurrentPath::noteStop(const Constraints &Known, bool ByValue) {
  ++Stops;
  const unsigned Since = ByValue ? nextMoment() : Stack.openBranches().Since;
  if (Since == 0 || (!Stopped.empty() && Stopped.back().Since == Since))
    return;
  if (Stopped.size() == StopsKept) {
    Stopped[1] = {std::max(Stopped[0].Since, Stopped[1].Since), {}, true};
    Stopped.erase(Stopped.begin());
  }
  Stopped.push_back({Since, Known, ByValue});
}

void CurrentPath::mayStopUnseen() {
  Ended.MayHaveRejected |= (TestedTraits & FromSize) != 0;
  ScenarioMayHaveStopped |= !choices().empty();
}

} // namespace mpitidy::engine
