#include "lib/engine/explain/WorldReport.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace mpitidy::engine {

using llvm::formatv;
using Progress = Operation::Progress;

constexpr std::size_t RanksShown = 8;

static std::string callOf(const mpi::Procedure &Called, const ir::Node &Site,
                          const Trace &Log) {
  return formatv("{0} at {1}", Log.mpiName(Called.Name, Site), Log.line(Site));
}

static std::string callOf(const Operation &Part, const Trace &Log) {
  return callOf(*Part.Called, Part.site(), Log);
}

static std::string matchStatus(const Operation &Part, const Trace &Log) {
  if (Part.State == Progress::Hidden)
    return ("is left out of matching: " + Part.HiddenBecause).str();
  if (Part.State == Progress::Pending)
    return "has found no partner";
  return Part.Partner ? "matches " + callOf(*Part.Partner, Log)
                      : "is joined by all members";
}

/// Says why a rank went on although the operation was still pending.
static std::string releaseStatus(const Operation &Part, const Trace &Log) {
  std::string Text = "blocks until no rank can go on, and is let past because ";
  if (Part.Over == Operation::Channel::Posts && !Part.ReleasedFor)
    return Text + "MPI need not wait for the post";
  if (Part.mayEndEarly())
    return Text + "MPI may buffer its message";
  Text += Part.ReleasedFor
              ? "code out of view at " + Log.line(*Part.ReleasedFor)
              : "code out of view";
  return Text + (Part.is(Operation::Kind::Send) ? " may receive its message"
                                                : " may have sent its message");
}

std::vector<Trace::Entry> describeMatches(const Traffic &Exchanged,
                                          const Trace &Log) {
  llvm::MapVector<std::string, std::vector<std::string>,
                  llvm::StringMap<unsigned>>
      Ranks;
  auto Add = [&](const Operation &Each, const std::string &Status) {
    std::string Who = std::to_string(Each.Rank);
    if (Each.is(Operation::Kind::Send) && Each.Peer)
      Who += " to " + std::to_string(*Each.Peer);
    else if (!Each.is(Operation::Kind::Collective) && Each.Peer)
      Who += " from " + std::to_string(*Each.Peer);
    auto &Known =
        Ranks[formatv("{0}: {1} {2}", Log.line(Each.site()),
                      Log.mpiName(Each.Called->Name, Each.site()), Status)
                  .str()];
    if (!llvm::is_contained(Known, Who))
      Known.push_back(Who);
  };
  for (const Operation &Each : Exchanged.Operations) {
    // The synchronisation of windows sends without waiting.
    if (Each.IsReleased && (!Each.is(Operation::Kind::Send) ||
                            Each.Called->Kind != mpi::Family::OneSided))
      Add(Each, releaseStatus(Each, Log));
    // A matched receive is shown with its send.
    if (!Each.is(Operation::Kind::Receive) || !Each.Partner)
      Add(Each, matchStatus(Each, Log));
  }
  std::vector<Trace::Entry> Entries;
  for (auto &[Text, Who] : Ranks) {
    llvm::sort(Who, [](llvm::StringRef A, llvm::StringRef B) {
      return A.compare_numeric(B) < 0;
    });
    if (Who.size() > RanksShown) {
      Who.resize(RanksShown);
      Who.emplace_back("...");
    }
    Entries.push_back(
        {formatv("{0} ({1} {2})", Text, Who.size() == 1 ? "rank" : "ranks",
                 llvm::join(Who, ", "))});
  }
  return Entries;
}

static std::string describe(const Explanation &Given, const Trace &Log) {
  return Given.At ? formatv("at {0}, {1}", Log.line(*Given.At), Given.Why).str()
                  : Given.Why.str();
}

/// Names only the first rank at each call, so that a ring reads the same in
/// every world.
static std::string describe(const Deadlock &Stuck, const Trace &Log) {
  std::vector<std::string> Parts;
  for (const BlockedRank &Each : Stuck.Chain) {
    auto IsAlike = [&](const BlockedRank &Other) {
      return Other.Where == Each.Where;
    };
    if (&*llvm::find_if(Stuck.Chain, IsAlike) != &Each)
      continue;
    if (!Each.For) {
      Parts.push_back(formatv("rank {0} has ended", Each.Rank));
      continue;
    }
    Parts.push_back(formatv(
        "rank {0} {1} in {2}", Each.Rank,
        llvm::count_if(Stuck.Chain, IsAlike) > 1 ? "and others wait" : "waits",
        callOf(*Each.Called, *Each.Where.front(), Log)));
  }
  return (Stuck.NeedsNoBuffering ? "the ranks hang unless MPI buffers: "
                                 : "the ranks hang: ") +
         llvm::join(Parts, ", ");
}

static std::string describe(const Traffic &Exchanged, const Trace &Log) {
  if (Exchanged.CountIsInvalid)
    return "the program is not meant for this world: " +
           describe(Exchanged.VoidBecause, Log);
  if (Exchanged.Mismatch) {
    auto [A, B] = *Exchanged.Mismatch;
    return formatv("the collectives disagree: rank {0} calls {1}, rank {2} {3}",
                   A->Rank, callOf(*A, Log), B->Rank, callOf(*B, Log));
  }
  if (Exchanged.FailedInFirstOrder)
    return "the ranks fail in one order of arrival at a wildcard, but not in "
           "all";
  if (!Exchanged.Races.empty())
    return "the order of arrival at a wildcard matters";
  if (Exchanged.Stuck)
    return describe(*Exchanged.Stuck, Log) +
           (Exchanged.DeadlockIsUncertain
                ? "; but code out of view may prevent that"
                : "");
  if (Exchanged.AbandonedBecause)
    return "matching gave up: " + describe(Exchanged.AbandonedBecause, Log);
  if (!Exchanged.Unreceived.empty())
    return "the message of " + callOf(*Exchanged.Unreceived.front(), Log) +
           " is never received";
  if (Exchanged.MessagesAreUncertain)
    return "all ranks end, but code out of view may send or receive the "
           "messages that are left";
  if (Exchanged.HasUnseenCalls)
    return "all ranks end, but the calls that are not followed may hide a "
           "mismatch";
  bool AreAllMatched =
      llvm::all_of(Exchanged.Operations, [](const Operation &Each) {
        return Each.State == Progress::Matched;
      });
  return AreAllMatched
             ? "all ranks end, and all their operations match"
             : "all ranks end, but not all their operations could be matched";
}

std::vector<std::string> describeOutcome(const World &Finished,
                                         const Trace &Log) {
  if (Finished.Rejected)
    return {"this count is discarded: a guard of the program's own stops it"};
  if (Finished.WentWrong)
    return {"this count is discarded: the program goes wrong outside MPI"};
  std::vector<std::string> Lines;
  if (Finished.IsPartial)
    Lines.emplace_back("the steps ran out before all ranks had ended");
  if (Finished.IsSampled)
    Lines.emplace_back(
        "only six ranks of so large a world are run, and nothing is matched");
  if (Finished.Exchanged)
    Lines.push_back(describe(*Finished.Exchanged, Log));
  if (Finished.MayHaveRejected)
    Lines.emplace_back("the program has tested the size, and may reject this "
                       "count in code that is not followed");
  return Lines;
}

} // namespace mpitidy::engine
