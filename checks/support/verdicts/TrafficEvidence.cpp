#include "checks/support/verdicts/TrafficEvidence.h"
#include "checks/support/messages/Wording.h"

namespace mpitidy::checks {

void TrafficEvidence::record(const engine::World &Finished,
                             std::vector<Fault> Faults) {
  const engine::Traffic *Exchanged = Finished.Exchanged;
  if (Finished.Processes == 0 || Finished.IsSampled || Finished.Rejected ||
      (Finished.WentWrong && !Finished.IsGiven) ||
      (Exchanged && Exchanged->IsVoid))
    return;
  WorldEvidence &Kept =
      Heard.emplace_back(WorldEvidence{Finished, std::move(Faults)});
  Kept.Of.Exchanged = nullptr;
  if (!Exchanged)
    return;
  for (const engine::Operation &Each : Exchanged->Operations)
    Kept.Reached.insert(Each.site().Where.Begin);
  Kept.IsWholeProgram = Exchanged->IsWholeProgram;
  Kept.NeedsInput = !Exchanged->Chosen.empty();
  for (Fault &Each : Kept.Faults)
    for (auto [Branch, Holds] : Exchanged->Chosen)
      noteChoice(Each, *Branch, Holds);
}

bool TrafficEvidence::hasFaults() const {
  return llvm::any_of(
      Heard, [](const WorldEvidence &Each) { return !Each.Faults.empty(); });
}

TrafficEvidence::Weight TrafficEvidence::weigh(const WorldEvidence &Witness,
                                               const Fault &Found,
                                               bool IsWholeStory) const {
  if (Found.IsUncertain || Witness.Of.IsExtra)
    return Weight::None;
  if (Witness.Of.IsGiven)
    return Weight::Unanimous;
  auto HasIt = [&](const WorldEvidence &Other) {
    return llvm::any_of(Other.Faults, [&](const Fault &Each) {
      return Each.Culprit->Where == Found.Culprit->Where;
    });
  };
  bool IsAcquitted = llvm::any_of(Heard, [&](const WorldEvidence &Other) {
    return Other.Faults.empty() &&
           (Other.reaches(Found) || (Other.Of.IsPartial && !Other.Of.IsExtra));
  });
  if (!IsAcquitted && llvm::all_of(Heard, [&](const WorldEvidence &Other) {
        return !Other.reaches(Found) || HasIt(Other);
      }))
    return Weight::Unanimous;
  if (IsWholeStory && Found.ClaimsAnyCount && !Witness.Of.MayHaveRejected)
    return Weight::BrokenClaim;
  return IsAcquitted ? Weight::None : Weight::AmongOthers;
}

bool TrafficEvidence::failsEverywhere() const {
  return !decide(false, 0).empty();
}

std::vector<Verdict> TrafficEvidence::decide(bool IsWholeStory,
                                             unsigned Group) const {
  std::vector<Verdict> Verdicts;
  for (Weight Wanted :
       {Weight::Unanimous, Weight::BrokenClaim, Weight::AmongOthers}) {
    // At a count that is not meant, ranks wait in vain; data is wrong at any.
    for (bool Stalls : {false, true}) {
      for (const WorldEvidence &Each : Heard) {
        for (const Fault &Found : Each.Faults) {
          bool HasOne = llvm::any_of(Verdicts, [&](const Verdict &Told) {
            return Wanted != Weight::Unanimous || (Stalls && Told.Found.Stalls);
          });
          if (!HasOne && Found.Stalls == Stalls &&
              weigh(Each, Found, IsWholeStory) == Wanted)
            Verdicts.push_back({.Where = {Found.Culprit},
                                .Found = Found,
                                .Group = Group,
                                .Processes = Each.Of.Processes,
                                .NeedsInput = Each.NeedsInput,
                                .AssumesAllRanks = !Each.IsWholeProgram});
        }
      }
    }
  }
  return Verdicts;
}

} // namespace mpitidy::checks
