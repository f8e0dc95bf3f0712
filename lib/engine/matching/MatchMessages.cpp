// Matches sends with receives by communicator, source, tag and order.

#include "lib/engine/Limits.h"
#include "lib/engine/matching/Network.h"

namespace mpitidy::engine {

using Progress = Operation::Progress;
using Kind = Operation::Kind;

constexpr llvm::StringLiteral MayMatchHidden =
    "it may pair with another operation that is not matched";

static auto envelopeOf(const Operation &Made) {
  return std::tie(Made.Is, Made.Over, Made.Rank, Made.Among, Made.Peer,
                  Made.Tag, Made.Pairing);
}

/// Hides the operation and, transitively, every pending one that it may match.
void Network::hide(Operation &Unsure, llvm::StringRef Because) {
  MayHaveRunAhead = true;
  Unsure.hide(Because);
  for (std::vector<Operation *> Work{&Unsure}; !Work.empty();) {
    const Operation &Next = *Work.back();
    Work.pop_back();
    auto IsAlike = [&](const Operation *Old) {
      return envelopeOf(*Old) == envelopeOf(Next);
    };
    bool IsNew =
        !Next.is(Kind::Probe) && llvm::none_of(HiddenMessages, IsAlike);
    if (IsNew)
      HiddenMessages.push_back(&Next);
    for (Process &Each : Ranks) {
      for (std::vector<Operation *> *Queue : {&Each.Sends, &Each.Receives}) {
        for (Operation *Other : *Queue) {
          if (IsNew && Other->State == Progress::Pending &&
              Next.mayMatch(*Other)) {
            Other->hide(MayMatchHidden);
            Work.push_back(Other);
          }
        }
        std::erase_if(*Queue, [](const Operation *Other) {
          return Other->State != Progress::Pending;
        });
      }
    }
  }
}

void Network::postMessage(Operation &Made) {
  if (Made.State == Progress::Hidden ||
      llvm::any_of(HiddenMessages, [&](const Operation *Other) {
        return Made.mayMatch(*Other);
      })) {
    hide(Made, MayMatchHidden);
    return;
  }
  assert((!Made.is(Kind::Send) || (Made.Peer && Made.Tag)) &&
         "a pending send has a destination and a tag");
  Made.IsReleased =
      Made.Called->Does == mpi::Effect::BufferedSend ||
      (Made.is(Kind::Send) && Made.Called->Kind == mpi::Family::OneSided);
  int Receiver = Made.is(Kind::Send) ? *Made.Peer : Made.Rank;
  std::vector<Operation *> &Queue =
      Made.is(Kind::Send) ? Ranks[Receiver].Sends : Ranks[Receiver].Receives;
  Queue.push_back(&Made);
  if (Queue.size() > limits::PendingOperations)
    abandon("too many operations are pending at one rank", &Made.site());
  else
    matchAll(Receiver);
}

/// A receive takes each rank's first matching send, unless an earlier receive
/// matches that too. For receives that name a source, only the first pair is
/// returned.
std::vector<Network::Pair> Network::possibleMatches(int Rank,
                                                    bool OfWildcards) const {
  std::vector<Pair> Pairs;
  const Process &Own = Ranks[Rank];
  for (auto [Index, Receive] : llvm::enumerate(Own.Receives)) {
    if (Receive->Peer.has_value() == OfWildcards)
      continue;
    llvm::SmallVector<int, 4> Senders;
    for (Operation *Send : Own.Sends) {
      if (!Receive->mayMatch(*Send) || llvm::is_contained(Senders, Send->Rank))
        continue;
      Senders.push_back(Send->Rank);
      if (llvm::none_of(llvm::ArrayRef(Own.Receives).take_front(Index),
                        [&](const Operation *Earlier) {
                          return Earlier->mayMatch(*Send);
                        }))
        Pairs.emplace_back(Receive, Send);
    }
    if (!OfWildcards && !Pairs.empty())
      break;
  }
  return Pairs;
}

void Network::match(Operation &Receive, Operation &Send) {
  assert(Receive.State == Progress::Pending &&
         Send.State == Progress::Pending &&
         "the queues hold only pending operations");
  assert(Send.is(Kind::Send) && Receive.mayMatch(Send) &&
         "the envelopes agree");
  // After different calls out of view, either side may belong to an earlier or
  // a later message.
  if (Receive.Unseen != Send.Unseen || !agreeOnPremises(Receive, Send)) {
    hide(Receive, Receive.Unseen != Send.Unseen
                      ? "its rank and the sender have made different calls "
                        "that may communicate and are not followed"
                      : "it is in a loop that the sender may not run");
    return;
  }
  Process &Own = Ranks[Receive.Rank];
  Receive.State = Progress::Matched;
  Receive.Partner = &Send;
  std::erase(Own.Receives, &Receive);
  if (Receive.is(Kind::Probe))
    return;
  Send.State = Progress::Matched;
  Send.Partner = &Receive;
  std::erase(Own.Sends, &Send);
  // The senders take turns, so that the first order tried is the likely one.
  std::ranges::stable_partition(Own.Sends, [&](const Operation *Each) {
    return Each->Rank != Send.Rank;
  });
  Found.Received.push_back(&Receive);
}

void Network::matchAll(int Rank) {
  for (std::vector<Pair> Next; !(Next = possibleMatches(Rank, false)).empty();)
    match(*Next.front().first, *Next.front().second);
}

/// The wildcard that waits for the sender which `Order` demands, or null.
const Operation *Network::heldWildcard() const {
  if (Order.Forced)
    for (const Operation *Each : Ranks[Order.Forced->Receiver].Receives)
      if (Each->Number == Order.Forced->Wildcard)
        return Each;
  return nullptr;
}

/// Wildcards wait until no rank can go on, when all their senders are known.
bool Network::matchWildcard() {
  std::vector<Pair> Pairs;
  for (int Rank = 0; Rank < Found.Processes; ++Rank)
    llvm::append_range(Pairs, possibleMatches(Rank, true));
  const Operation *Held = heldWildcard();
  std::erase_if(Pairs, [&](const Pair &Each) {
    return Each.first == Held && Each.second->Rank != Order.Forced->Sender;
  });
  if (Pairs.empty())
    return false;
  // The demanded sender stays ahead of the others.
  if (Order.Forced && Order.Forced->WasMet)
    std::ranges::stable_partition(Pairs, [&](const Pair &Each) {
      return Each.second->Rank == Order.Forced->Sender;
    });
  unsigned Taken = 0;
  if (Pairs.size() > 1 && !MayHaveRunAhead) {
    if (PicksMade == Order.Picks.size())
      Order.Picks.push_back({0, static_cast<unsigned>(Pairs.size())});
    Taken = Order.Picks[PicksMade++].Taken % Pairs.size();
  }
  auto [Receive, Send] = Pairs[Taken];
  for (int Rank = 0; Rank < Found.Processes; ++Rank)
    for (const Operation *Each : blocking(Rank))
      WildcardChoseEarly |=
          Each->mayEndEarly() && Rank != Receive->Rank &&
          !llvm::is_contained(llvm::make_second_range(Pairs), Each);
  // A rank that ran ahead may offer a message that cannot be there yet.
  if (MayHaveRunAhead && Receive->Among->Members.size() > 2)
    hide(*Receive, "it takes any source, and not all the messages that could "
                   "arrive are known");
  else
    match(*Receive, *Send);
  if (Receive == Held)
    Order.Forced->WasMet = !MayHaveRunAhead && Receive->Partner;
  matchAll(Receive->Rank);
  return true;
}

} // namespace mpitidy::engine
