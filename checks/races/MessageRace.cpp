// mpi-message-race: some order of arrival at a wildcard hangs, or hands a
// receive the wrong message.

#include "lib/engine/events/races/MessageRace.h"
#include "checks/support/api/Check.h"
#include "checks/support/messages/TrafficWording.h"

#include "llvm/Support/FormatVariadic.h"

namespace mpitidy::checks {

using namespace engine;
using llvm::formatv;
using Harm = MessageRace::Harm;

/// A longer order of arrival is cut short at its start.
constexpr std::size_t MostArrivalsNamed = 6;

static std::string senderOf(const Operation &Send) {
  return describeRank(Send, Send.Rank);
}

static std::string describeProbeUse(const ProbedReceive &Probed) {
  if (Probed.UsesLength)
    return "length";
  return Probed.UsesSource ? "source" : "tag";
}

static std::string describeHarm(const MessageRace &Race,
                                const ir::Syntax &Syntax) {
  auto LineOf = [&](const ir::Node &Site) {
    return Syntax.line(Site.Where.Begin, Race.Wildcard->site().Where.Begin);
  };
  const Operation *Victim = Race.Victim;
  switch (Race.Does) {
  case Harm::NotProbed:
    return formatv("the program goes by the {0} of the one that was probed",
                   describeProbeUse(*Race.Probed));
  case Harm::Mismatch: {
    const Payload &Sent = Victim->Partner->Data;
    const SignatureMismatch Differs = *compareSignatures(Sent, Victim->Data);
    const auto [Given, Wanted] = describe(Differs, Sent, Victim->Data);
    const std::string Other = Victim->Where == Race.Wildcard->Where
                                  ? "a later receive here"
                                  : "the receive at " + LineOf(Victim->site());
    return formatv("{0} then gets {1} where it {2} {3}",
                   Victim == Race.Wildcard ? "it" : Other, Given,
                   Differs.Is == SignatureMismatch::Kind::MoreSent
                       ? "has room for"
                       : "expects",
                   Wanted);
  }
  case Harm::Hang: {
    const BlockedRank &First = Race.Witness->Stuck->Chain.front();
    return formatv(
        "{0} then hangs at {1}{2}", describeRank(*First.For, First.Rank),
        LineOf(*First.Where.front()),
        Race.Witness->Stuck->EndedByBuffering ? " unless MPI buffers the data"
                                              : "");
  }
  case Harm::Unreceived:
    return formatv("what {0} sends at {1} is then never received",
                   senderOf(*Victim), LineOf(Victim->site()));
  case Harm::Stop:
    return "the program then stops at " + LineOf(*Race.Witness->VoidBecause.At);
  case Harm::OtherPhase: {
    const auto Differs = llvm::mismatch(Victim->Where, Race.Wildcard->Where);
    return formatv("that message is meant for the {0} at {1}",
                   Differs.first == Victim->Where.begin() ? "receive" : "call",
                   LineOf(Differs.first == Victim->Where.end()
                              ? Victim->site()
                              : **Differs.first));
  }
  case Harm::LaterRound:
    return "that message is meant for the next iteration of the outer loop";
  case Harm::OtherSender:
    return formatv("its data is then used with what {0} has sent to {1}",
                   senderOf(*Race.Right), LineOf(Victim->site()));
  case Harm::OtherSide:
    return formatv("this halo and the one that is received at {0} are then "
                   "swapped",
                   LineOf(Victim->site()));
  }
  llvm_unreachable("every harm has a description");
}

/// Whether the wildcard follows a receive from the sender that it should take.
static bool continuesRecord(const MessageRace &Race) {
  return Race.Witness &&
         llvm::any_of(Race.Witness->Received, [&](const Operation *Each) {
           return Each->Rank == Race.Wildcard->Rank &&
                  Each->Number + 1 == Race.Wildcard->Number && !Each->Peer &&
                  Each->Where != Race.Wildcard->Where &&
                  Each->Partner->Rank == Race.Right->Rank;
         });
}

static llvm::StringRef describeCure(const MessageRace &Race) {
  if (Race.Probed)
    return "receive from the source and with the tag in this probe's status, "
           "or use MPI_Mprobe and MPI_Mrecv";
  if (Race.Does == Harm::LaterRound)
    return "put the iteration into the tag, receive from each rank by name, or "
           "end each iteration with a barrier";
  if (Race.Does == Harm::OtherSide)
    return "name the neighbour as the source, or give each direction a tag of "
           "its own";
  if (continuesRecord(Race))
    return "receive from the source in the status of the receive before";
  if (Race.Does == Harm::OtherPhase ||
      (Race.Does == Harm::Mismatch && Race.Right->Where != Race.Wrong->Where))
    return "give each phase a tag of its own and receive by that tag, or put a "
           "barrier between the phases";
  return "name the source, or let what follows go by the source and the tag in "
         "the status";
}

/// `messages arrive here from ranks 1, 1, 2`, up to the one that does harm.
static std::string describeOrder(const MessageRace &Race) {
  std::vector<std::string> Senders;
  for (const Operation &Each : Race.Witness->Operations)
    if (Each.isMatchedWildcard() && Each.Rank == Race.Wildcard->Rank &&
        Each.Is == Race.Wildcard->Is && Each.Among == Race.Wildcard->Among &&
        Each.Number <= Race.Wildcard->Number)
      Senders.push_back(std::to_string(Each.Among->rankOf(Each.Partner->Rank)));
  if (Senders.size() < 2)
    return "";
  const bool IsCut = Senders.size() > MostArrivalsNamed;
  return formatv(
      "; the order of senders is {0}{1}", IsCut ? "..., " : "",
      llvm::join(llvm::ArrayRef(Senders).take_back(MostArrivalsNamed), ", "));
}

static std::string describeMessage(const Operation &Send) {
  std::string Text = senderOf(Send) + " sends";
  if (Send.Data.Type)
    Text += " " + describe(Send.Data);
  return Send.Tag ? formatv("{0} with tag {1}", Text, *Send.Tag).str() : Text;
}

/// The collective that the early sender has passed since its previous message
/// without waiting for the receiver, or null.
static const Operation *passedCollective(const Traffic &Run,
                                         const MessageRace &Race) {
  const Operation &Own = *Race.Wildcard;
  const Operation *Passed = nullptr;
  for (const Operation &Each : llvm::reverse(Run.Operations)) {
    if (Each.Rank != Race.Wrong->Rank || Each.Number >= Race.Wrong->Number)
      continue;
    if (Each.is(Operation::Kind::Send) && Own.mayMatch(Each))
      return Passed;
    if (Each.is(Operation::Kind::Collective) && Each.Among &&
        llvm::is_contained(Each.Among->Members, Own.Rank) &&
        !Each.dependsOn(Own.Rank))
      Passed = &Each;
  }
  return nullptr;
}

static void noteCollective(Fault &Found, const Traffic &Run,
                           const MessageRace &Race) {
  if (const Operation *Passed = passedCollective(Run, Race))
    noteCall(Found, Passed->Where,
             formatv("this {0} does not separate the {1}: {2} needs no data "
                     "from {3} in it, and so may leave it before {3} has come",
                     Passed->Called->Name,
                     Race.Does == Harm::LaterRound ? "iterations" : "phases",
                     senderOf(*Race.Wrong), senderOf(*Race.Wildcard)));
}

static void report(const Traffic &Exchanged, const MessageRace &Race,
                   Reporter &Report) {
  const Operation &Own = *Race.Wildcard;
  Fault &Found = warnAt(
      Own.Where, Own,
      formatv("{0}, this {1} from any source may {2} {3}'s message {4} {5}'s; "
              "{6}",
              describeWorld(Exchanged),
              Own.is(Operation::Kind::Probe) ? "probe" : "receive",
              Own.is(Operation::Kind::Probe) ? "find" : "take",
              senderOf(*Race.Wrong),
              Race.Does == Harm::NotProbed ? "when the probe has found"
                                           : "before",
              senderOf(*Race.Right), describeHarm(Race, Report.Syntax)),
      Report);
  Found.RestsOn = Basis::ArrivalOrder;
  noteCall(Found, Race.Wrong->Where,
           describeMessage(*Race.Wrong) + " here" +
               (Race.Witness ? describeOrder(Race) : ""));
  noteCall(Found, Race.Right->Where,
           describeMessage(*Race.Right) +
               " here, and nothing makes that arrive first");
  if (Race.Does == Harm::LaterRound || Race.Does == Harm::OtherPhase ||
      Race.Does == Harm::Mismatch)
    noteCollective(Found, Race.Witness ? *Race.Witness : Exchanged, Race);
  noteCall(Found, Race.Probed ? Race.Probed->Probe : Own.Where,
           describeCure(Race).str());
  Found.Picture = Race.Does == Harm::Hang
                      ? drawHang(*Race.Witness)
                      : drawCalls(&Own, *Race.Right, *Race.Wrong);
}

void checkMessageRace(const Traffic &Exchanged, Reporter &Report) {
  for (const MessageRace *Race : Exchanged.Races)
    report(Exchanged, *Race, Report);
}

} // namespace mpitidy::checks
