// mpi-message-mismatch: a message does not suit its receive or its target, or
// has none.

#include "checks/support/api/Check.h"
#include "checks/support/messages/TrafficWording.h"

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
      formatv("{0}, rank {1} {2} {3} here but rank {4} sends {5}",
              describeWorld(Exchanged), Receive.Rank,
              Differs.Is == SignatureMismatch::Kind::MoreSent ? "has room for"
                                                              : "receives",
              Wanted, Send.Rank, Given),
      Report);
  noteCall(Found, Send.Where, "it is sent here");
  relateToSize(Found, Send.Data, Receive.Data);
  if (Exchanged.MessagesAreUncertain)
    Found.RestsOn = Basis::IncompleteTraffic;
  Found.Picture = draw({&Send, &Receive}, Found, Report.Syntax);
}

void checkMessages(const Traffic &Exchanged, Reporter &Report) {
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
  if (Exchanged.Unreceived.empty())
    return;
  const Operation &Send = *Exchanged.Unreceived.front();
  Fault &Found = warnAt(Send.Where, Send,
                        formatv("{0}, rank {1} sends this message with tag {2} "
                                "to rank {3}, which never receives it",
                                describeWorld(Exchanged), Send.Rank, *Send.Tag,
                                *Send.Peer),
                        Report);
  Found.Shows = Symptom::NoPartner;
  Found.computedFromSize(Send.SuitsAnyCount);
  Found.Picture = draw(&Send, Found, Report.Syntax);
}

/// A one-sided call describes both ends of its message.
void checkTargetSignature(const MpiCall &Call, Reporter &Report) {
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
