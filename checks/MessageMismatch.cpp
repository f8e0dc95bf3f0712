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
  weighAmounts(Found, Send.Data, Receive.Data);
  Found.IsUncertain = Exchanged.MessagesAreUncertain;
  Found.Picture = draw({&Send, &Receive}, Found, Report.Language);
}

void checkMessages(const Traffic &Exchanged, Reporter &Report) {
  // A call that is wrong disagrees with each of its partners.
  std::set<ir::Position> Told;
  // Messages in the wrong order all disagree with their receives.
  std::set<std::tuple<int, int, std::int64_t>> Channels;
  for (const Operation *Receive : Exchanged.Received) {
    const Operation &Send = *Receive->Partner;
    std::optional<SignatureMismatch> Differs =
        compareSignatures(Send.Data, Receive->Data);
    if (!Differs || Differs->Is == SignatureMismatch::Kind::LessSent)
      continue;
    if (Channels.emplace(Send.Rank, Receive->Rank, *Send.Tag).second &&
        !Told.contains(Send.site().Where.Begin) &&
        !Told.contains(Receive->site().Where.Begin))
      reportMismatch(Exchanged, *Receive, *Differs, Report);
    Told.insert({Send.site().Where.Begin, Receive->site().Where.Begin});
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
  Found.Stalls = true;
  Found.ClaimsAnyCount = Send.SuitsAnyCount;
  Found.Picture = draw(&Send, Found, Report.Language);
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
