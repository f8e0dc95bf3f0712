// mpi-deadlock: ranks wait for each other, or for a message that none sends.

#include "checks/support/api/Check.h"
#include "checks/support/messages/DivergenceWording.h"
#include "checks/support/messages/TrafficWording.h"
#include "lib/engine/events/MutualSend.h"

#include "llvm/Support/FormatVariadic.h"

namespace mpitidy::checks {

using namespace engine;
using llvm::formatv;
using Kind = Operation::Kind;

/// A longer cycle is cut short in the message.
constexpr std::size_t MostRanksNamed = 3;

/// A cycle that spans communicators has only the world's ranks in common.
static std::string describeRank(const Deadlock &Stuck, int Process) {
  const Operation &First = *Stuck.Chain.front().For;
  if (llvm::all_of(Stuck.Chain, [&](const BlockedRank &Each) {
        return !Each.For || Each.For->Among == First.Among;
      }))
    return describeRank(First, Process);
  const bool IsRenumbered =
      llvm::any_of(Stuck.Chain, [&](const BlockedRank &Each) {
        return Each.For && Each.For->Among &&
               std::cmp_not_equal(Each.For->Among->placeOf(Each.Rank),
                                  Each.Rank);
      });
  return formatv("{0}rank {1}", IsRenumbered ? "world " : "", Process);
}

static std::string describeCycle(const Deadlock &Stuck,
                                 const ir::Syntax &Syntax) {
  llvm::ArrayRef<BlockedRank> Chain = Stuck.Chain;
  const BlockedRank &First = Chain.front();
  std::string Text = describeRank(Stuck, First.Rank) + " waits here";
  if (Chain.size() == 1)
    return Text + " for itself";
  ir::Position Here = First.Where.front()->Where.Begin;
  for (const BlockedRank &Each :
       Chain.take_front(MostRanksNamed).drop_front()) {
    ir::Position There = Each.Where.front()->Where.Begin;
    Text +=
        formatv(" for {0}, which waits {1}", describeRank(Stuck, Each.Rank),
                There == Here ? "here too" : "at " + Syntax.line(There, Here));
  }
  return formatv(Chain.size() > MostRanksNamed ? "{0}, and so on round to {1}"
                                               : "{0} for {1}",
                 Text, describeRank(Stuck, First.Rank));
}

/// What the partner of an operation must do; empty for a message.
static llvm::StringRef describeCounterpart(const Operation &Awaited) {
  switch (Awaited.Over) {
  case Operation::Channel::Messages:
    return "";
  case Operation::Channel::Partitions:
    return "starts the matching partitioned request";
  case Operation::Channel::Leaders:
    return "calls MPI_Intercomm_create as a leader with it and this tag";
  case Operation::Channel::Posts:
    return "calls MPI_Win_post with it in the group";
  case Operation::Channel::Completions:
    return "completes an MPI_Win_start with it in the group";
  }
  llvm_unreachable("every channel has a counterpart");
}

static llvm::StringRef describeOutcome(const Deadlock &Stuck) {
  if (!Stuck.NeedsNoBuffering)
    return Stuck.IsInEveryOrder ? "always hangs"
                                : "hangs in some or all orders of arrival";
  if (llvm::none_of(Stuck.Chain, [](const BlockedRank &Each) {
        return Each.For && Each.Called->Does == mpi::Effect::AccessStart;
      }))
    return "hangs unless MPI buffers the data";
  return "hangs if MPI_Win_start waits for MPI_Win_post, as it may";
}

static std::string describeUnmatchedWait(const Deadlock &Stuck) {
  const BlockedRank &First = Stuck.Chain.front();
  const Operation &Awaited = *First.For;
  if (llvm::StringRef Wanted = describeCounterpart(Awaited); !Wanted.empty())
    return formatv("{0} waits here for {1}, which never {2}",
                   describeRank(Awaited, First.Rank),
                   describeRank(Awaited, *Awaited.Peer), Wanted);
  if (Awaited.is(Kind::Send))
    return formatv("{0} waits here for {1}, which never receives the message",
                   describeRank(Awaited, First.Rank),
                   describeRank(Awaited, *Awaited.Peer));
  std::string Message =
      Awaited.Tag ? formatv("a message with tag {0}", *Awaited.Tag).str()
                  : "a message";
  return formatv("{0} waits here for {1} that {2} sends",
                 describeRank(Awaited, First.Rank), Message,
                 Awaited.Peer ? describeRank(Awaited, *Awaited.Peer) + " never"
                              : "no rank");
}

/// Points to a send that the receive was probably meant to get.
static void noteNearMiss(Fault &Found, const Operation &Receive,
                         const Traffic &Exchanged) {
  for (const Operation &Send : Exchanged.Operations) {
    if (!Send.is(Kind::Send) || Send.State != Operation::Progress::Pending ||
        Send.Over != Receive.Over ||
        (Send.Peer != Receive.Rank && Send.Rank != Receive.Peer))
      continue;
    noteCall(Found, Send.Where,
             formatv("nothing receives {0}'s {1}{2}",
                     describeRank(Send, Send.Rank), describe(Send),
                     Send.Among == Receive.Among
                         ? ""
                         : ", on another communicator"));
    return;
  }
}

void checkDeadlock(const Traffic &Exchanged, Reporter &Report) {
  if (!Exchanged.Stuck || Exchanged.FailedInFirstOrder)
    return;
  const Deadlock &Stuck = *Exchanged.Stuck;
  const BlockedRank &First = Stuck.Chain.front();
  if (Stuck.IsSkippedCollective)
    return;
  Fault &Found =
      warnAt(First.Where, *First.For,
             formatv("{0}, {1}; this {2}", describeWorld(Exchanged),
                     Stuck.isCycle() ? describeCycle(Stuck, Report.Syntax)
                                     : describeUnmatchedWait(Stuck),
                     describeOutcome(Stuck)),
             Report);
  Found.Shows = Symptom::NoPartner;
  if (Exchanged.DeadlockIsUncertain)
    Found.RestsOn = Basis::IncompleteTraffic;
  for (const BlockedRank &Each :
       llvm::ArrayRef(Stuck.Chain).take_front(MostRanksNamed)) {
    Found.computedFromSize(Each.For && Each.For->SuitsAnyCount);
    if (!Each.For)
      noteCall(Found, Each.Where,
               describeRank(Stuck, Each.Rank) + " ends here");
    else if (Each.For->Where != First.Where)
      noteCall(Found, Each.For->Where,
               formatv("{0} waits for this {1}", describeRank(Stuck, Each.Rank),
                       describe(*Each.For)));
  }
  if (!First.For->is(Kind::Send) && !First.For->is(Kind::Collective) &&
      !Stuck.NeedsNoBuffering)
    noteNearMiss(Found, *First.For, Exchanged);
  Found.Picture = drawHang(Exchanged);
}

void checkDivergentExchange(const DivergentCollective &Divergent,
                            Reporter &Report) {
  if (Divergent.Called->Kind == mpi::Family::PointToPoint)
    warnOfDivergence(Divergent, Report);
}

void checkMutualSend(const MutualSend &Made, Reporter &Report) {
  const ir::Node &Send = *Made.Where.front();
  Fault &Found = Report.warn(
      Send.Where,
      formatv("ranks wait for each other to receive this {0}, and none does so "
              "before its own send is over; this {1}",
              Made.Called->Name,
              Made.Called->Does == mpi::Effect::SynchronousSend
                  ? "always hangs"
                  : "hangs unless MPI buffers the data"));
  for (const ir::Node *Caller : llvm::drop_begin(Made.Where))
    Found.note(Caller->Where, "reached from here");
  if (Made.Wait)
    Found.note(Made.Wait->Where, "they wait for it here");
  const auto Spelled = llvm::find_if(Made.Receive, [](const ir::Node *Each) {
    return !Each->Owner->IsWrapper;
  });
  if (Spelled != Made.Receive.end())
    Found.note((*Spelled)->Where, "this receive comes too late; start it first "
                                  "with MPI_Irecv, or use MPI_Sendrecv");
  Found.RestsOn = Basis::RankTest;
  Found.Shows = Symptom::NoPartner;
  Found.BlamedPlace = Made.Where;
  Found.blameCaller(Made.Where);
}

} // namespace mpitidy::checks
