#include "lib/engine/races/Rivals.h"

#include "lib/engine/races/Phases.h"

namespace mpitidy::engine {

using Kind = Operation::Kind;

static std::vector<const Operation *> sendsIn(const Traffic &Exchanged) {
  std::vector<const Operation *> Sends;
  for (const Operation &Each : Exchanged.Operations)
    if (Each.is(Kind::Send))
      Sends.push_back(&Each);
  return Sends;
}

static bool isTakenBefore(const Operation &Send, const Operation &Receive) {
  return Send.Partner && Send.Partner->Number < Receive.Number;
}

std::vector<Rival> findRivals(const Traffic &Exchanged) {
  std::vector<Rival> Rivals;
  if (llvm::none_of(Exchanged.Operations,
                    std::mem_fn(&Operation::isMatchedWildcard)))
    return Rivals;
  const std::vector<const Operation *> Sends = sendsIn(Exchanged);
  for (const Operation &Wildcard : Exchanged.Operations) {
    if (!Wildcard.isMatchedWildcard())
      continue;
    std::vector<Rival> Next(Exchanged.Processes, {&Wildcard});
    std::vector<unsigned> Taken(Exchanged.Processes);
    for (const Operation *Send : Sends) {
      Rival &Own = Next[Send->Rank];
      if (Own.Send || !Wildcard.mayMatch(*Send))
        continue;
      const bool IsTaken = isTakenBefore(*Send, Wildcard);
      (IsTaken ? Own.Previous : Own.Send) = Send;
      Taken[Send->Rank] += IsTaken;
    }
    const int Sender = Wildcard.Partner->Rank;
    for (Rival &Each : Next) {
      if (!Each.Send || Each.Send->Rank == Sender ||
          Each.Send->State == Operation::Progress::Hidden)
        continue;
      Each.IsAhead = Taken[Each.Send->Rank] > Taken[Sender];
      Rivals.push_back(Each);
    }
  }
  return Rivals;
}

static bool mayComeInTime(const Traffic &Exchanged, const Operation &Send,
                          const Operation &Receive) {
  return !Receive.Ended ||
         !Exchanged.Ordering.precedes(*Receive.Ended, Send.Began);
}

bool mayComeInTime(const Traffic &Exchanged, const Rival &Other) {
  return mayComeInTime(Exchanged, *Other.Send, *Other.Wildcard);
}

/// Whether the program is misled if it asks about one and gets the other.
static bool differ(const ProbedReceive &Probed, const Operation &One,
                   const Operation &Other) {
  return Probed.UsesSource ||
         (Probed.UsesTag && One.Tag && Other.Tag && One.Tag != Other.Tag) ||
         (Probed.UsesLength && One.Data.Type && Other.Data.Type &&
          One.Data.bytes() != Other.Data.bytes());
}

std::optional<MessageRace> findProbeRace(const Traffic &Exchanged,
                                         const ProbedReceive &Probed) {
  const Operation &Receive = *Probed.Receive;
  if (!Receive.Among)
    return std::nullopt;
  // A program that does not know the one sender of a message takes it from any
  // source too. One that receives in a loop expects several. In a ring of
  // unknown partners, each rank has one sender.
  const bool ExpectsSeveral = isRepeatedAlone(Receive);
  // The first that is left of each rank, for each place and tag.
  std::vector<const Operation *> Offered;
  for (const Operation *Send : sendsIn(Exchanged))
    if (Send->Among && Receive.mayMatch(*Send) && (Send->Tag || !Receive.Tag) &&
        !isTakenBefore(*Send, Receive) &&
        (ExpectsSeveral || (Send->IsCertain && Send->Peer)) &&
        (Send->Peer || goesToSeveral(*Send)) &&
        llvm::none_of(Offered,
                      [&](const Operation *Old) {
                        return Old->Rank == Send->Rank &&
                               Old->Where == Send->Where &&
                               Old->Tag == Send->Tag;
                      }) &&
        mayComeInTime(Exchanged, *Send, Receive))
      Offered.push_back(Send);
  for (const Operation *One : Offered)
    for (const Operation *Other : Offered)
      if (One->Rank < Other->Rank && differ(Probed, *One, *Other) &&
          Exchanged.Ordering.areConcurrent(One->Began, Other->Began))
        return MessageRace{.Does = MessageRace::Harm::NotProbed,
                           .Wildcard = &Receive,
                           .Right = One,
                           .Wrong = Other,
                           .Probed = &Probed};
  return std::nullopt;
}

} // namespace mpitidy::engine
