// mpi-message-mismatch: a message does not suit its receive or its target, or
// has none.

#include "checks/support/api/Check.h"
#include "checks/support/messages/TrafficWording.h"
#include "lib/analysis/Guards.h"

#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace mpitidy::checks {

using namespace engine;
using llvm::formatv;

static void reportMismatch(const Traffic &Exchanged, const Operation &Receive,
                           const SignatureMismatch &Differs, Reporter &Report) {
  const Operation &Send = *Receive.Partner;
  auto [Given, Wanted] = describe(Differs, Send.Data, Receive.Data);
  Fault &Found = warnAt(
      Receive.Where, Receive,
      formatv("{0}, {1} {2} {3} here but {4} sends {5}",
              describeWorld(Exchanged), describeRank(Receive, Receive.Rank),
              Differs.Is == SignatureMismatch::Kind::MoreSent ? "has room for"
                                                              : "receives",
              Wanted, describeRank(Send, Send.Rank), Given),
      Report);
  noteCall(Found, Send.Where, "it is sent here");
  relateToSize(Found, Send.Data, Receive.Data);
  if (Exchanged.MessagesAreUncertain)
    Found.RestsOn = Basis::IncompleteTraffic;
  Found.Picture = drawCalls({}, Send, Receive);
}

static bool isReceive(const Operation &Made) {
  return Made.is(Operation::Kind::Receive) || Made.is(Operation::Kind::Probe);
}

/// Whether the receive may get the message, whoever their partners are.
static bool mayReceive(const Operation &Receive, const Operation &Send) {
  return isReceive(Receive) && Receive.Over == Send.Over &&
         (!Receive.Tag || Receive.Tag == Send.Tag) &&
         (!Receive.Among || !Send.Among || Receive.Among == Send.Among);
}

static bool isAnswered(const Traffic &Exchanged, const Operation &Receive) {
  return llvm::any_of(Exchanged.Operations, [&](const Operation &Each) {
    return Each.is(Operation::Kind::Send) &&
           (!Each.Tag || mayReceive(Receive, Each));
  });
}

/// Amounts that are not numbers may differ between the ranks.
static std::optional<SignatureMismatch> compareAnyRanks(const Payload &Sent,
                                                        const Payload &Room) {
  std::optional<SignatureMismatch> Differs = compareSignatures(Sent, Room);
  if (!Differs || Differs->Is == SignatureMismatch::Kind::OtherType)
    return Differs;
  return Differs->Is == SignatureMismatch::Kind::MoreSent &&
                 Sent.Count.constant() && Room.Count.constant()
             ? Differs
             : std::nullopt;
}

static std::string describeMismatch(const SignatureMismatch &Differs,
                                    const Payload &Sent, const Payload &Room) {
  auto [Given, Wanted] = describe(Differs, Sent, Room);
  return formatv("this {0} {1} but its message has {2}",
                 Differs.Is == SignatureMismatch::Kind::MoreSent
                     ? "receive has room for"
                     : "receives",
                 Wanted, Given);
}

/// Holds a send whose partner is not known against every receive of the
/// program. Returns whether none suits it.
static bool checkByTag(const Traffic &Exchanged, const Operation &Send,
                       Reporter &Report) {
  const Operation *Receive = nullptr;
  std::optional<SignatureMismatch> Differs;
  for (const Operation &Each : Exchanged.Operations) {
    if (!mayReceive(Each, Send))
      continue;
    Receive = &Each;
    Differs = compareAnyRanks(Send.Data, Each.Data);
    if (!Differs)
      return false;
  }
  if (Receive) {
    noteCall(warnAt(Receive->Where, *Receive,
                    describeMismatch(*Differs, Send.Data, Receive->Data),
                    Report),
             Send.Where,
             formatv("it is sent here with tag {0}, and no receive suits it",
                     *Send.Tag));
    return true;
  }
  Fault &Found = warnAt(
      Send.Where, Send,
      formatv("this message has tag {0}, but no receive on its communicator "
              "accepts that tag",
              *Send.Tag),
      Report);
  Found.Shows = Symptom::NoPartner;
  for (const Operation &Each : Exchanged.Operations) {
    if (isReceive(Each) && Each.Tag && Each.Among == Send.Among &&
        !isAnswered(Exchanged, Each)) {
      noteCall(Found, Each.Where,
               formatv("this expects tag {0}, which nothing sends", *Each.Tag));
      break;
    }
  }
  return true;
}

static void checkUnknownPartners(const Traffic &Exchanged, Reporter &Report) {
  // A choice of input may keep every rank from the receive.
  if (!Exchanged.IsWholeProgram || !Exchanged.Chosen.empty() ||
      Exchanged.HasUnseenCalls || Exchanged.HasUnlistedMessages ||
      Exchanged.AbandonedBecause || Exchanged.Stuck || Exchanged.Mismatch)
    return;
  std::set<std::pair<const ir::Node *, std::int64_t>> Checked;
  auto IsLeftOut = [&](const Operation &Made) {
    return Made.Tag && Made.Among &&
           Made.Called->Kind == mpi::Family::PointToPoint &&
           Made.State == Operation::Progress::Hidden &&
           Checked.emplace(&Made.site(), *Made.Tag).second;
  };
  for (const Operation &Each : Exchanged.Operations)
    if (Each.is(Operation::Kind::Send) && IsLeftOut(Each) &&
        checkByTag(Exchanged, Each, Report))
      return;
  // A receive under a condition, or one that nothing waits for, may be ready
  // for a message that this program never needs.
  for (const Operation &Each : Exchanged.Operations)
    if (isReceive(Each) && Each.IsCertain && Each.WasAwaited &&
        IsLeftOut(Each) && !isAnswered(Exchanged, Each)) {
      warnAt(Each.Where, Each,
             formatv("this waits for a message with tag {0}, but no send on "
                     "its communicator has that tag",
                     *Each.Tag),
             Report)
          .Shows = Symptom::NoPartner;
      return;
    }
}

void checkMessages(const Traffic &Exchanged, Reporter &Report) {
  if (Exchanged.FailedInFirstOrder)
    return;
  // A wrong call disagrees with each of its partners, and is one fault.
  std::set<ir::Position> Mismatched;
  // Messages in the wrong order between two ranks with one tag are one fault.
  std::set<std::tuple<int, int, std::int64_t>> Channels;
  for (const Operation *Receive : Exchanged.Received) {
    const Operation &Send = *Receive->Partner;
    std::optional<SignatureMismatch> Differs =
        compareSignatures(Send.Data, Receive->Data);
    if (!Differs || Differs->Is == SignatureMismatch::Kind::LessSent)
      continue;
    if (Channels.emplace(Send.Rank, Receive->Rank, *Send.Tag).second &&
        !Mismatched.contains(Send.site().Where.Begin) &&
        !Mismatched.contains(Receive->site().Where.Begin))
      reportMismatch(Exchanged, *Receive, *Differs, Report);
    Mismatched.insert({Send.site().Where.Begin, Receive->site().Where.Begin});
  }
  if (Exchanged.Unreceived.empty()) {
    if (Mismatched.empty())
      checkUnknownPartners(Exchanged, Report);
    return;
  }
  const Operation &Send = *Exchanged.Unreceived.front();
  Fault &Found =
      warnAt(Send.Where, Send,
             formatv("{0}, {1} sends this message with tag {2} "
                     "to {3}, which never receives it",
                     describeWorld(Exchanged), describeRank(Send, Send.Rank),
                     *Send.Tag, describeRank(Send, *Send.Peer)),
             Report);
  Found.Shows = Symptom::NoPartner;
  Found.computedFromSize(Send.SuitsAnyCount);
  Found.Picture = drawCalls({}, Send, Send);
}

/// A helper that sends in one branch and receives in another shows both ends of
/// its message, without any rank being known.
static void checkSiblings(const MpiCall &Call, Reporter &Report) {
  const std::optional<Message> Own = Message::of(Call);
  if (!Own || Call.plan().Processes != 0)
    return;
  for (const Message &Other : *Call.libraryStatus().Messages) {
    if (Other.Sends == Own->Sends || Other.Comm != Own->Comm ||
        Other.Tag != Own->Tag ||
        !llvm::equal(llvm::drop_begin(Other.Where),
                     llvm::drop_begin(Own->Where)))
      continue;
    const Message &Send = Own->Sends ? *Own : Other;
    const Message &Receive = Own->Sends ? Other : *Own;
    const Payload Sent{Send.Count, Send.Type};
    const Payload Room{Receive.Count, Receive.Type};
    const std::optional<SignatureMismatch> Differs =
        compareAnyRanks(Sent, Room);
    if (!Differs ||
        !analysis::areSiblings(*Send.Where.front(), *Receive.Where.front()))
      continue;
    Fault &Found = Report.warn(Call, *Call.footprints().front().Count,
                               describeMismatch(*Differs, Sent, Room));
    Found.Where = Receive.Where.front()->Where;
    noteCall(Found, Send.Where, "it is sent here");
  }
}

/// Checks the calls at which both ends of a message are known. A one-sided call
/// describes both itself.
void checkTargetSignature(const MpiCall &Call, Reporter &Report) {
  checkSiblings(Call, Report);
  std::optional<Block> Target = Call.targetBlock();
  for (const Footprint &Each : Call.footprints()) {
    if (!Target || !Each.Count || Each.Matters != Significance::Sure)
      continue;
    Payload Own{Each.Count->Holds.number(), Each.Type};
    Payload Remote{Target->Count, Target->Type};
    const Payload &Sent = Each.Sends ? Own : Remote;
    const Payload &Expected = Each.Sends ? Remote : Own;
    std::optional<SignatureMismatch> Differs =
        compareSignatures(Sent, Expected);
    if (!Differs || Differs->Is == SignatureMismatch::Kind::LessSent)
      continue;
    auto [Given, Wanted] = describe(*Differs, Sent, Expected);
    Report.warn(Call, *Each.Buffer,
                Each.Sends
                    ? formatv("the origin gives {0} but the target takes {1}",
                              Given, Wanted)
                          .str()
                    : formatv("the target gives {0} but the origin takes {1}",
                              Given, Wanted)
                          .str());
  }
}

} // namespace mpitidy::checks
