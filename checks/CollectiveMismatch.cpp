// mpi-collective-mismatch: ranks disagree on a collective, or one leaves it
// out.

#include "checks/support/api/Check.h"
#include "checks/support/messages/TrafficWording.h"

#include "llvm/Support/FormatVariadic.h"

namespace mpitidy::checks {

using namespace engine;
using llvm::formatv;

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
    return Each->Among->placeOf(*Each->Peer);
  };
  Fault &Found = warnAt(
      Own->Where, *Own,
      DifferInRoot
          ? formatv("{0}, rank {1} names root {2} in this {3} but rank {4} "
                    "names root {5}{6}",
                    describeWorld(Exchanged), Own->Rank, RootOf(Own),
                    Own->Called->Name, Other->Rank, RootOf(Other), Theirs)
                .str()
          : formatv("{0}, rank {1} calls {2} here while rank {3} calls {4}{5}",
                    describeWorld(Exchanged), Own->Rank, Own->Called->Name,
                    Other->Rank, Other->Called->Name, Theirs)
                .str(),
      Report);
  Found.Shows = Symptom::NoPartner;
  Found.computedFromSize(Own->SuitsAnyCount);
  if (Other->Where != Own->Where)
    noteCall(Found, Other->Where, formatv("rank {0} is here", Other->Rank));
  Found.Picture = draw({Own, Other}, Found, Report.Syntax);
}

static void reportSkipped(const Traffic &Exchanged, Reporter &Report) {
  const Deadlock &Stuck = *Exchanged.Stuck;
  const Operation &Own = *Stuck.Chain.front().For;
  const BlockedRank &Absent = Stuck.Chain[1];
  Fault &Found =
      warnAt(Own.Where, Own,
             formatv("{0}, rank {1} calls {2} here but rank {3} never does",
                     describeWorld(Exchanged), Own.Rank, Own.Called->Name,
                     Absent.Rank),
             Report);
  Found.Shows = Symptom::NoPartner;
  if (Exchanged.DeadlockIsUncertain)
    Found.RestsOn = Basis::IncompleteTraffic;
  Found.computedFromSize(Own.SuitsAnyCount);
  noteCall(Found, Absent.Where,
           formatv("rank {0} {1} here instead", Absent.Rank,
                   Absent.For ? "waits" : "ends"));
  Found.Picture = draw(Stuck, Found, Report.Syntax);
}

static Fault *compareReductions(const Traffic &Exchanged, const Operation &Own,
                                const Operation &First, Reporter &Report) {
  auto Warn = [&](llvm::StringRef Verb, const std::string &Mine,
                  const std::string &Theirs) {
    return &warnAt(
        Own.Where, Own,
        formatv("{0}, rank {1} {2} {3} in this {4} but rank {5} {2} {6}",
                describeWorld(Exchanged), Own.Rank, Verb, Mine,
                Own.Called->Name, First.Rank, Theirs),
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

static Fault *compareBlocks(const Traffic &Exchanged, const Operation &Receiver,
                            const Operation &Sender, Reporter &Report) {
  if (Sender.Sent.empty() || Receiver.Expected.empty() || Receiver.MayBeRemote)
    return nullptr;
  const Payload &Sent = Sender.Sent[Sender.Among->placeOf(Receiver.Rank)];
  const Payload &Expected =
      Receiver.Expected[Sender.Among->placeOf(Sender.Rank)];
  std::optional<SignatureMismatch> Differs = compareSignatures(Sent, Expected);
  if (!Differs)
    return nullptr;
  auto [Given, Wanted] = describe(*Differs, Sent, Expected);
  Fault &Found = warnAt(
      Receiver.Where, Receiver,
      formatv("{0}, rank {1} expects {2} from {3} in this {4} but is sent {5}",
              describeWorld(Exchanged), Receiver.Rank, Wanted,
              &Sender == &Receiver ? "itself"
                                   : formatv("rank {0}", Sender.Rank).str(),
              Receiver.Called->Name, Given),
      Report);
  relateToSize(Found, Sent, Expected);
  return &Found;
}

static void compareParts(const Traffic &Exchanged, const CollectiveMatch &Match,
                         Reporter &Report) {
  bool Reduces = Match.Parts.front()->Called->find(mpi::Role::Op).has_value();
  for (const Operation *Own : Match.Parts) {
    for (const Operation *Other : Match.Parts) {
      if (Reduces && Own == Other)
        break;
      Fault *Found = Reduces
                         ? compareReductions(Exchanged, *Own, *Other, Report)
                         : compareBlocks(Exchanged, *Own, *Other, Report);
      if (!Found)
        continue;
      if (Other->Where != Own->Where)
        noteCall(*Found, Other->Where,
                 formatv("rank {0} is here", Other->Rank));
      Found->Picture = draw(std::vector<const Operation *>(Match.Parts.begin(),
                                                           Match.Parts.end()),
                            *Found, Report.Syntax);
      return;
    }
  }
}

void checkCollectives(const Traffic &Exchanged, Reporter &Report) {
  for (const CollectiveMatch *Match : Exchanged.Held)
    compareParts(Exchanged, *Match, Report);
  if (Exchanged.Mismatch)
    reportMismatch(Exchanged, Report);
  else if (Exchanged.Stuck && Exchanged.Stuck->IsSkippedCollective)
    reportSkipped(Exchanged, Report);
}

void checkDivergentCollective(const DivergentCollective &Divergent,
                              Reporter &Report) {
  std::string Named =
      Divergent.Rank ? formatv("rank {0}", *Divergent.Rank).str() : "the root";
  Fault &Found = Report.warn(Divergent.Where.front()->Where,
                             formatv(Divergent.IsLeftOut
                                         ? "{0} never calls this {1}, but "
                                           "other ranks of its communicator do"
                                         : "only {0} calls this {1}, but all "
                                           "ranks of its communicator must",
                                     Named, Divergent.Called->Name));
  for (const ir::Node *Caller : llvm::drop_begin(Divergent.Where))
    Found.note(Caller->Where, "reached from here");
  Found.note(Divergent.Test->Where, "the ranks part here");
  Found.RestsOn = Basis::RankTest;
  Found.Cause = Divergent.Test;
  Found.BlamedPlace = Divergent.Where;
  Found.blameCaller(Divergent.Where);
}

} // namespace mpitidy::checks
