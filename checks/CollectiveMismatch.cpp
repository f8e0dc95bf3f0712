// mpi-collective-mismatch: ranks disagree on a collective, or one leaves it
// out.

#include "checks/support/api/Check.h"
#include "checks/support/messages/DivergenceWording.h"
#include "checks/support/messages/TrafficWording.h"
#include "checks/support/messages/Wording.h"

#include "llvm/Support/FormatVariadic.h"

namespace mpitidy::checks {

using namespace engine;
using llvm::formatv;

static std::string rankOf(const Operation &Made) {
  return describeRank(Made, Made.Rank);
}

static void reportMismatch(const Traffic &Exchanged, Reporter &Report) {
  auto [Own, Other] = *Exchanged.Mismatch;
  bool DifferInRoot = Own->Called->BaseName == Other->Called->BaseName &&
                      Own->Called->Runs == Other->Called->Runs;
  std::string Theirs =
      Other->site().Where == Own->site().Where
          ? ""
          : " at " + Report.Syntax.line(Other->site().Where.Begin,
                                        Own->site().Where.Begin);
  auto RootOf = [](const Operation *Each) {
    if (Each->Among->Boundary == 0)
      return std::to_string(Each->Among->placeOf(*Each->Peer));
    if (Each->StandsBy || Each->Peer == Each->Rank)
      return std::string(Each->StandsBy ? "MPI_PROC_NULL" : "MPI_ROOT");
    return std::to_string(Each->Among->rankOf(*Each->Peer)) +
           " of the other group";
  };
  // A helper that makes its caller the root may be the sender's half of a pair.
  if (DifferInRoot && !Exchanged.IsWholeProgram && Own->Where.size() > 1 &&
      Own->Peer == Own->Rank && Other->Peer == Other->Rank)
    return;
  Fault &Found = warnAt(
      Own->Where, *Own,
      DifferInRoot
          ? formatv(
                "{0}, {1} names root {2} in this {3} but {4} names root {5}{6}",
                describeWorld(Exchanged), rankOf(*Own), RootOf(Own),
                Own->Called->Name, rankOf(*Other), RootOf(Other), Theirs)
                .str()
          : formatv("{0}, {1} calls {2} here while {3} calls {4}{5}",
                    describeWorld(Exchanged), rankOf(*Own), Own->Called->Name,
                    rankOf(*Other), Other->Called->Name, Theirs)
                .str(),
      Report);
  Found.Shows = Symptom::NoPartner;
  Found.computedFromSize(Own->SuitsAnyCount);
  if (Other->Where != Own->Where)
    noteCall(Found, Other->Where, rankOf(*Other) + " is here");
  if (DifferInRoot && Own->Among->Boundary != 0)
    noteCall(
        Found, Own->Where,
        "on an intercommunicator the root passes MPI_ROOT, the rest of its "
        "group MPI_PROC_NULL, and the other group the root's rank");
  Found.Picture = drawCalls({}, *Own, *Other);
}

static void reportSkipped(const Traffic &Exchanged, Reporter &Report) {
  const Deadlock &Stuck = *Exchanged.Stuck;
  const Operation &Own = *Stuck.Chain.front().For;
  const BlockedRank &Absent = Stuck.Chain[1];
  Fault &Found = warnAt(
      Own.Where, Own,
      formatv(Own.IsStart
                  ? "{0}, {1} starts the request of this {2} but {3} never does"
                  : "{0}, {1} calls {2} here but {3} never does",
              describeWorld(Exchanged), rankOf(Own), Own.Called->Name,
              describeRank(Own, Absent.Rank)),
      Report);
  Found.Shows = Symptom::NoPartner;
  if (Exchanged.DeadlockIsUncertain)
    Found.RestsOn = Basis::IncompleteTraffic;
  Found.computedFromSize(Own.SuitsAnyCount);
  noteCall(Found, Absent.Where,
           formatv("{0} {1} here instead", describeRank(Own, Absent.Rank),
                   Absent.For ? "waits" : "ends"));
  Found.Picture = drawHang(Exchanged);
}

static Fault *compareReductions(const Traffic &Exchanged, const Operation &Own,
                                const Operation &First, Reporter &Report) {
  auto Warn = [&](llvm::StringRef Verb, const std::string &Mine,
                  const std::string &Theirs) {
    return &warnAt(Own.Where, Own,
                   formatv("{0}, {1} {2} {3} in this {4} but {5} {2} {6}",
                           describeWorld(Exchanged), rankOf(Own), Verb, Mine,
                           Own.Called->Name, rankOf(First), Theirs),
                   Report);
  };
  auto OpOf = [](const Operation &Each) {
    return Each.Op ? Each.Op->Name.str() : "an operation of its own";
  };
  if ((Own.Op || Own.HasOwnOp) && (First.Op || First.HasOwnOp) &&
      Own.Op != First.Op)
    return Warn("uses", OpOf(Own), OpOf(First));
  std::optional<SignatureMismatch> Differs =
      compareSignatures(Own.Data, First.Data);
  if (!Differs)
    return nullptr;
  auto [Mine, Theirs] = describe(*Differs, Own.Data, First.Data);
  Fault *Found = Warn("reduces", Mine, Theirs);
  relateToSize(*Found, Own.Data, First.Data);
  return Found;
}

static Fault *compareBlock(const Traffic &Exchanged, const Operation &Receiver,
                           const MatchedBlock &Block, Reporter &Report) {
  const auto &[Sender, Sent, Expected] = Block;
  std::optional<SignatureMismatch> Differs = compareSignatures(Sent, Expected);
  if (!Differs || Receiver.MayBeRemote)
    return nullptr;
  auto [Given, Wanted] = describe(*Differs, Sent, Expected);
  Fault &Found = warnAt(
      Receiver.Where, Receiver,
      formatv("{0}, {1} expects {2} from {3} in this {4} but is sent {5}",
              describeWorld(Exchanged), rankOf(Receiver), Wanted,
              &Sender == &Receiver ? "itself" : rankOf(Sender),
              Receiver.Called->Name, Given),
      Report);
  relateToSize(Found, Sent, Expected);
  return &Found;
}

/// Finds an edge of a graph that only one of its two ends has.
static Fault *compareEdges(const Traffic &Exchanged, const Operation &Own,
                           const Operation &Other, Reporter &Report) {
  if (!Own.Neighbors || !Other.Neighbors)
    return nullptr;
  const std::ptrdiff_t Expected = std::ranges::count(
      Own.Neighbors->Sources, Other.Rank, &Operation::Edge::Rank);
  const std::ptrdiff_t Sent = std::ranges::count(
      Other.Neighbors->Destinations, Own.Rank, &Operation::Edge::Rank);
  if (Expected == Sent)
    return nullptr;
  return &warnAt(
      Own.Where, Own,
      formatv("{0}, {1} expects {2} from {3} in this {4} but is sent {5}; the "
              "two disagree on the edges of the graph",
              describeWorld(Exchanged), rankOf(Own),
              quantity(Expected, "block"), rankOf(Other), Own.Called->Name,
              Sent),
      Report);
}

static void compareParts(const Traffic &Exchanged, const CollectiveMatch &Match,
                         Reporter &Report) {
  auto Explain = [&](Fault *Found, const Operation &Own,
                     const Operation &Other) {
    if (!Found)
      return false;
    if (Other.Where != Own.Where)
      noteCall(*Found, Other.Where, rankOf(Other) + " is here");
    Found->Picture = drawCalls(Match.Parts, Own, Other);
    return true;
  };
  bool Reduces = Match.Parts.front()->Called->find(mpi::Role::Op).has_value();
  for (const Operation *Own : Match.Parts) {
    for (const Operation *Other : Match.Parts) {
      if (Reduces && Own == Other)
        break;
      if (Explain(Reduces ? compareReductions(Exchanged, *Own, *Other, Report)
                          : compareEdges(Exchanged, *Own, *Other, Report),
                  *Own, *Other))
        return;
    }
    for (const MatchedBlock &Each : blocksTo(*Own))
      if (Explain(compareBlock(Exchanged, *Own, Each, Report), *Own,
                  Each.Sender))
        return;
  }
}

void checkCollectives(const Traffic &Exchanged, Reporter &Report) {
  for (const CollectiveMatch *Match : Exchanged.Held)
    compareParts(Exchanged, *Match, Report);
  if (Exchanged.Mismatch)
    reportMismatch(Exchanged, Report);
  else if (Exchanged.Stuck && Exchanged.Stuck->IsSkippedCollective &&
           !Exchanged.FailedInFirstOrder)
    reportSkipped(Exchanged, Report);
}

void checkDivergentCollective(const DivergentCollective &Divergent,
                              Reporter &Report) {
  if (Divergent.Called->Kind != mpi::Family::PointToPoint)
    warnOfDivergence(Divergent, Report);
}

} // namespace mpitidy::checks
