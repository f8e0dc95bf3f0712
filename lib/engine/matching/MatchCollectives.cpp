// Lines up the collective calls of a group's members.

#include "lib/engine/matching/Network.h"

namespace mpitidy::engine {

using Progress = Operation::Progress;

bool Network::agreeOnPremises(const Operation &A, const Operation &B) const {
  return Ranks[A.Rank].Premises.contains(B.Premise) &&
         Ranks[B.Rank].Premises.contains(A.Premise);
}

/// Whether a rank's uncertain calls may include its part of the collective.
/// Those that both ranks are unsure of are taken to go the same way.
static bool mayHaveMade(const Skipped &Unsure, const Operation &Wanted) {
  return Unsure.Sites.contains(&Wanted.site()) ||
         (Unsure.Names != Wanted.Before.Names &&
          Unsure.Names.contains(Wanted.Called->BaseName));
}

/// Stops matching unless the two are parts of one collective. If the ranks are
/// certainly in step and the calls differ, that is a mismatch.
void Network::compare(const Operation &Earlier, const Operation &Later) {
  llvm::StringRef First = Earlier.Called->BaseName;
  llvm::StringRef Second = Later.Called->BaseName;
  bool IsSameKind =
      First == Second && Earlier.Called->Runs == Later.Called->Runs;
  bool AreInStep = agreeOnPremises(Earlier, Later);
  if (IsSameKind)
    AreInStep &=
        Earlier.Before.Names == Later.Before.Names &&
        (Earlier.Unseen == Later.Unseen || Earlier.Where == Later.Where);
  else
    AreInStep &= !Earlier.Unseen && !Later.Unseen &&
                 !mayHaveMade(Earlier.Before, Later) &&
                 !mayHaveMade(Later.Before, Earlier);
  bool Differ = !IsSameKind ||
                (Earlier.Peer && Later.Peer && Earlier.Peer != Later.Peer) ||
                (Earlier.StandsBy && Later.Peer == Earlier.Rank) ||
                (Later.StandsBy && Earlier.Peer == Later.Rank);
  if (AreInStep && Differ)
    Found.Mismatch = {&Earlier, &Later};
  if (!AreInStep)
    abandon("the ranks may be at different collectives, as some may have made "
            "others that are not certain or not in view",
            &Later.site());
  else if (Differ)
    abandon("the ranks disagree on a collective", &Later.site());
}

void Network::postCollective(Operation &Made) {
  Process &Own = Ranks[Made.Rank];
  if (!Made.Among) {
    passUnseen(Made.Rank, Made.site(), /*MaySend=*/false);
    return;
  }
  CommGroup &Among = *Made.Among;
  if (Made.State == Progress::Hidden) {
    Own.Skips[&Among].Names.insert(Made.Called->BaseName);
    Own.Skips[&Among].Sites.insert(&Made.site());
    return;
  }
  Made.Before = std::exchange(Own.Skips[&Among], {});
  std::size_t Place = Among.placeOf(Made.Rank);
  assert(Place < Among.Members.size() &&
         "a rank calls collectives only on its own communicators");
  std::size_t Number = Among.Entered[Place]++;
  assert(Number <= Among.Collectives.size() &&
         "each member enters the collectives in order");
  if (Number == Among.Collectives.size())
    Among.Collectives.emplace_back().Parts.resize(Among.Members.size());
  CollectiveMatch &At = Among.Collectives[Number];
  for (const Operation *Other : At.Parts)
    if (Other && !IsAbandoned)
      compare(*Other, Made);
  assert(!At.Parts[Place] && "a member enters a collective once");
  Made.At = &At;
  At.Parts[Place] = &Made;
  if (IsAbandoned || llvm::is_contained(At.Parts, nullptr))
    return;
  Found.Held.push_back(&At);
  bool MeetsAll = std::ssize(At.Parts) == Found.Processes &&
                  Made.Called->Runs == mpi::Mode::Blocking;
  for (Operation *Each : At.Parts) {
    Each->State = Progress::Matched;
    if (MeetsAll)
      Ranks[Each->Rank].Unseen = 0;
  }
  // No rank is ahead of another now, unless code out of view has left messages.
  if (MeetsAll && llvm::none_of(Ranks, std::mem_fn(&Process::HadUnseen)))
    MayHaveRunAhead = false;
}

/// Whether a rank that has not entered the collective certainly has not called
/// it out of view either.
bool Network::isSurelyAbsent(const Operation &Waiting, int Rank) const {
  const Process &Other = Ranks[Rank];
  auto Skips = Other.Skips.find(Waiting.Among);
  bool HasReturned = Other.HasLeft && !Other.At.Called;
  return !Other.Unseen && Other.Premises.contains(Waiting.Premise) &&
         (!Waiting.IsStart || isInView(Rank)) &&
         !(HasReturned && Waiting.MayBeJoinedLater) &&
         (Skips == Other.Skips.end() || !mayHaveMade(Skips->second, Waiting));
}

} // namespace mpitidy::engine
