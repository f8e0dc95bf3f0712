#include "lib/engine/divergence/MutualSends.h"

#include "lib/engine/divergence/Messages.h"
#include "lib/engine/divergence/OtherHalves.h"

#include "llvm/ADT/Sequence.h"

namespace mpitidy::engine {

using flow::Point;
using flow::StepId;
using flow::Viewpoint;
using Kind = flow::Value::Kind;

/// Each send is held against all other messages.
constexpr std::size_t MostMessages = 200;
/// A ring of more ranks shows nothing that a smaller one does not.
constexpr int LargestRing = 16;

namespace {

/// One outcome of a branch, in any activation.
struct Condition {
  Point Branch;
  bool Holds = false;

  bool operator==(const Condition &) const = default;
};

class SendJudge {
public:
  SendJudge(flow::Variation &Known, const Messages &Around,
            const MessageStep &Send, Point Blocks)
      : Known(Known), Graph(Known.Graph), Around(Around), Send(Send),
        Blocks(Blocks) {}

  /// Each returns the receive that comes too late, or null.
  const MessageStep *findInRings(llvm::ArrayRef<int> GivenCounts);
  const MessageStep *findAmongNeighbors();

private:
  [[nodiscard]] bool mayPair(const MessageStep &Sent,
                             const MessageStep &Received) const;
  llvm::SmallVector<Condition> conditionsOf(Point Call);
  bool onlySkipsIdle(const Condition &Guard, const MessageStep &Guarded);
  bool isOrderedFirst(const MessageStep &Receive);
  const MessageStep *findInRing(const flow::Evidence *Varying, int Size);
  const MessageStep *findLateReceive(const Viewpoint &Receiver,
                                     std::int64_t Sender);
  bool arrives(Viewpoint &Rank, const MessageStep &Own,
               const MessageStep &Other);

  flow::Variation &Known;
  flow::Values &Graph;
  const Messages &Around;
  const MessageStep &Send;
  /// The send itself, or the wait for it.
  Point Blocks;
};

} // namespace

/// Tags that are computed differently may well be equal at the two ends.
bool SendJudge::mayPair(const MessageStep &Sent,
                        const MessageStep &Received) const {
  return Sent.Sends && !Received.Sends &&
         areAlike(Graph, Sent.Comm, Received.Comm) &&
         (!Sent.Tag->is(Kind::Number) || !Received.Tag->is(Kind::Number) ||
          Sent.Tag == Received.Tag);
}

/// The guards of the call and of its callers, but for loops and for errors.
llvm::SmallVector<Condition> SendJudge::conditionsOf(Point Call) {
  llvm::SmallVector<Condition> All;
  flow::ErrorPaths Errors(Graph);
  for (; Call; Call = Call.caller())
    for (flow::Guard Each : Call.In->Flow.guardsOf(Call.At))
      if (const Point Branch = Call.to(Each.Branch);
          !Branch.step().TestsLoop &&
          !Errors.isErrorArm(Branch, !Each.Holds, {Known, {}, std::nullopt, 2}))
        All.push_back({Branch, Each.Holds});
  return All;
}

/// Whether the guard passes over only an empty message, a partner that is none,
/// or the rank itself.
bool SendJudge::onlySkipsIdle(const Condition &Guard,
                              const MessageStep &Guarded) {
  const flow::Value *Test = &Graph.operand(Guard.Branch, 0);
  bool Holds = Guard.Holds;
  for (; Test->is(Kind::Not); Test = Test->Left)
    Holds = !Holds;
  auto IsAmount = [&](const flow::Value *Each) {
    return Guarded.Count && !Each->isLiteral() &&
           flow::mentions(*Guarded.Count, [&](const flow::Value &Part) {
             return areAlike(Graph, &Part, Each);
           });
  };
  auto IsPartner = [&](const flow::Value *Each) {
    return areAlike(Graph, Each, Guarded.Partner);
  };
  if (!Test->is(Kind::Arithmetic) || Test->Op < ir::Operator::Equal)
    return Holds && IsAmount(Test);
  const flow::Value *Left = Test->Left;
  const flow::Value *Right = Test->Right;
  if (Test->Op == ir::Operator::NotEqual)
    return Holds && (IsPartner(Left) || IsPartner(Right) ||
                     (IsAmount(Left) && Right->isLiteral()));
  // Both `0 < n` and `!(n < 1)` give a lower bound.
  if (!Holds)
    std::swap(Left, Right);
  return Left->isLiteral() && (IsAmount(Right) || IsPartner(Right));
}

/// Whether all the sends that the receive may take come before all the receives
/// that may take this send.
bool SendJudge::isOrderedFirst(const MessageStep &Receive) {
  return llvm::all_of(Around.All, [&](const MessageStep &Sent) {
    return !mayPair(Sent, Receive) ||
           llvm::all_of(Around.All, [&](const MessageStep &Taken) {
             return !mayPair(Send, Taken) ||
                    (comesBefore(Blocks, Taken.Call) &&
                     comesBefore(Sent.Call, Taken.Call) &&
                     Sent.Called == Send.Called);
           });
  });
}

static bool isFromGrid(flow::Variation &Known, const MessageStep &Send) {
  const flow::Evidence *Varying = Known.of(*Send.Partner, *Send.Call.In);
  const mpi::Procedure *Source =
      Varying && Varying->Source ? Known.Graph.Unit.procedure(*Varying->Source)
                                 : nullptr;
  return Source && Source->Does == mpi::Effect::CartShift &&
         (Send.Partner->is(Kind::Output) || Send.Partner->is(Kind::Stored));
}

/// A rank that sends to a neighbour and then receives from it needs that
/// neighbour to do the same.
const MessageStep *SendJudge::findAmongNeighbors() {
  if (!isFromGrid(Known, Send) && !followsLoop(Graph, Send.Partner))
    return nullptr;
  const auto Own = conditionsOf(Send.Call);
  // A loop over the ranks that does not pass over its own is a master's.
  if (flow::isLoopPhi(*Send.Partner) &&
      llvm::none_of(Own, [&](const Condition &Each) {
        return flow::takesTurns(Graph, Graph.operand(Each.Branch, 0));
      }))
    return nullptr;
  for (const MessageStep &Receive : Around.All) {
    if (Receive.Sends || !areAlike(Graph, Receive.Partner, Send.Partner) ||
        !comesBefore(Blocks, Receive.Call) ||
        llvm::none_of(
            Around.All,
            [&](const auto &Each) { return mayPair(Each, Receive); }) ||
        llvm::none_of(Around.All,
                      [&](const auto &Each) { return mayPair(Send, Each); }) ||
        !isOrderedFirst(Receive))
      continue;
    const auto Theirs = conditionsOf(Receive.Call);
    auto AreForAll = [&](const auto &Guards, const auto &Shared,
                         const MessageStep &Guarded) {
      return llvm::all_of(Guards, [&](const Condition &Each) {
        return onlySkipsIdle(Each, Guarded) ||
               (llvm::is_contained(Shared, Each) &&
                !followsLoop(Graph, &Graph.operand(Each.Branch, 0)) &&
                !Known.of(Graph.operand(Each.Branch, 0), *Each.Branch.In));
      });
    };
    if (AreForAll(Own, Theirs, Send) && AreForAll(Theirs, Own, Receive))
      return &Receive;
  }
  return nullptr;
}

/// Whether the rank certainly comes to the call, if it comes to the other.
bool SendJudge::arrives(Viewpoint &Rank, const MessageStep &Own,
                        const MessageStep &Other) {
  const auto Shared = conditionsOf(Other.Call);
  return llvm::all_of(conditionsOf(Own.Call), [&](const Condition &Each) {
    if (const std::optional<bool> Holds = Rank.outcome(Each.Branch))
      return *Holds == Each.Holds;
    return llvm::is_contained(Shared, Each) &&
           !Known.of(Graph.operand(Each.Branch, 0), *Each.Branch.In);
  });
}

/// Null if the rank may post a receive for the message in time, or posts none.
const MessageStep *SendJudge::findLateReceive(const Viewpoint &Receiver,
                                              std::int64_t Sender) {
  const MessageStep *Found = nullptr;
  for (const MessageStep &Each : Around.All) {
    Viewpoint Rank = Receiver;
    if (!mayPair(Send, Each) ||
        llvm::any_of(conditionsOf(Each.Call), [&](const Condition &Guard) {
          return Rank.outcome(Guard.Branch) == std::optional(!Guard.Holds);
        }))
      continue;
    const std::optional<std::int64_t> Source =
        Each.Partner->is(Kind::Constant) ? std::nullopt
                                         : Rank.evaluate(*Each.Partner);
    if (Source && Source != Sender)
      continue;
    if (!comesBefore(Blocks, Each.Call))
      return nullptr;
    // A counter must begin at the sender, since it may never come to it.
    const bool Takes =
        Source || Each.Partner->is(Kind::Constant) ||
        (flow::isLoopPhi(*Each.Partner) && Sender == 0 &&
         &Graph.incoming(*Each.Partner,
                         Each.Partner->Where.step().Previous.front()) ==
             &Graph.number(0) &&
         llvm::all_of(conditionsOf(Each.Call), [&](const Condition &Guard) {
           return !followsLoop(Graph, &Graph.operand(Guard.Branch, 0));
         }));
    if (!Found && Takes && arrives(Rank, Each, Send) &&
        arrives(Rank, Send, Each))
      Found = &Each;
  }
  return Found;
}

/// Follows the partners from each rank, until they lead back to it.
const MessageStep *SendJudge::findInRing(const flow::Evidence *Varying,
                                         int Size) {
  llvm::SmallVector<const flow::Value *, 2> Group{
      &Known.Processes.of(*Send.Comm)};
  if (Varying)
    Group.append(Varying->Within);
  auto ViewOf = [&](std::int64_t Rank) {
    return Viewpoint(Known, Group, Rank, Size);
  };
  for (int First : llvm::seq(Size)) {
    std::int64_t Sender = First;
    for (int Hops = 0; Hops < Size; ++Hops) {
      const std::optional<std::int64_t> Next =
          ViewOf(Sender).evaluate(*Send.Partner);
      // A rank that names its own number may mean that of a remote group.
      const MessageStep *Late =
          Next >= 0 && Next < Size && !(Varying && Next == Sender)
              ? findLateReceive(ViewOf(*Next), Sender)
              : nullptr;
      // Code that names a fixed rank is for that rank too only if it says so.
      if (!Late ||
          (!Varying &&
           llvm::none_of(conditionsOf(Late->Call), [&](const Condition &Each) {
             return Known.of(Graph.operand(Each.Branch, 0), *Each.Branch.In);
           })))
        break;
      if (Next == First)
        return Late;
      Sender = *Next;
    }
  }
  return nullptr;
}

/// One count that the user has given suffices. Of the guessed ones, the program
/// may assume any at which all is well.
const MessageStep *SendJudge::findInRings(llvm::ArrayRef<int> GivenCounts) {
  const flow::Evidence *Varying = Known.of(*Send.Partner, *Send.Call.In);
  if (Varying ? Varying->Is != flow::Variance::Rank
              : !Send.Partner->isLiteral())
    return nullptr;
  for (int Size : GivenCounts)
    if (const MessageStep *Late =
            findInRing(Varying, std::min(Size, LargestRing)))
      return Late;
  return GivenCounts.empty() && findInRing(Varying, 2) && findInRing(Varying, 3)
             ? findInRing(Varying, 4)
             : nullptr;
}

/// The step at which the rank waits for the send to be over; empty if there is
/// none, or if the send ends without its receive.
static Point blockingStep(flow::Values &Graph, const Messages &Around,
                          const MessageStep &Send) {
  const mpi::Procedure &Called = *Send.Called;
  if (!Send.Sends || Called.find(mpi::Role::Source) ||
      Called.Does == mpi::Effect::BufferedSend ||
      Called.Runs == mpi::Mode::Persistent)
    return {};
  if (Called.Runs == mpi::Mode::Blocking)
    return Send.Call;
  auto RequestsOf = [&](Point Call) -> const flow::Value * {
    for (auto [Index, Formal] :
         llvm::enumerate(Graph.procedure(Call)->Parameters))
      if (Formal.Handle == mpi::HandleKind::Request)
        return &Graph.operand(Call, Index);
    return nullptr;
  };
  // The wait must begin at the very request, or at the array that a loop fills
  // from its start.
  const flow::Value *Own = RequestsOf(Send.Call);
  const bool FillsArray =
      Own->is(Kind::Element) && Own->Right && flow::isLoopPhi(*Own->Right) &&
      &Graph.incoming(*Own->Right, Own->Right->Where.step().Previous.front()) ==
          &Graph.number(0);
  for (Point Wait : Around.Waits)
    if (comesBefore(Send.Call, Wait) &&
        (RequestsOf(Wait) == Own ||
         (FillsArray && areAlike(Graph, RequestsOf(Wait), Own->Left))) &&
        Wait.In == Send.Call.In &&
        Wait.In->Flow.postdominates(Wait.At, Send.Call.At))
      return Wait;
  return {};
}

/// Whether the partners may be in another function, which receives first.
static bool mayBeAnswered(flow::Variation &Known, const MessageStep &Send,
                          const MessageStep &Receive) {
  flow::Values &Graph = Known.Graph;
  Point Top = Send.Call;
  while (Top.caller())
    Top = Top.caller();
  const flow::FlowGraph &Flow = Top.In->Flow;
  auto GathersAll = [&](StepId Id) {
    const mpi::Procedure *Called = Graph.procedure(Top.to(Id));
    return Called && Called->IsCollective && Flow[Id].IsReachable &&
           (Flow.dominates(Id, Top.At) || Flow.postdominates(Id, Top.At)) &&
           Known.Processes.ofCall(Top.to(Id)) ==
               &Known.Processes.of(*Send.Comm);
  };
  link::Linker &Link = Graph.Unit.Link;
  return !isFromGrid(Known, Send) &&
         llvm::none_of(llvm::seq(Flow.exit()), GathersAll) &&
         Link.View.hasResponder(*Link.definitionOf(Receive.Call.In->Of),
                                Send.Tag->is(Kind::Number)
                                    ? std::optional(Send.Tag->Number)
                                    : std::nullopt);
}

static Place placeOf(Point Call) {
  Place Calls;
  for (; Call; Call = Call.caller())
    Calls.push_back(&Call.node());
  return Calls;
}

std::optional<MutualSend> findMutualSend(flow::Variation &Known,
                                         const ir::Function &Root,
                                         llvm::ArrayRef<int> GivenCounts) {
  flow::Values &Graph = Known.Graph;
  flow::Activation *In =
      Graph.Unit.Link.effectsOf(&Root).has(link::Trait::Communicates)
          ? Graph.root(Root)
          : nullptr;
  if (!In)
    return std::nullopt;
  Graph.renewBudget();
  const Messages Around(Graph, *In);
  if (Around.All.size() > MostMessages || GivenCounts.equals({1}))
    return std::nullopt;

  for (const MessageStep &Send : Around.All) {
    const Point Blocks = blockingStep(Graph, Around, Send);
    if (!Blocks || Send.Partner->is(Kind::Constant))
      continue;
    SendJudge Judge(Known, Around, Send, Blocks);
    const MessageStep *Late = Judge.findInRings(GivenCounts);
    if (!Late)
      Late = Judge.findAmongNeighbors();
    Collectives Exchanges(Known, /*AreExchanges=*/true);
    if (Late && !mayBeAnswered(Known, Send, *Late) && Graph.hasBudget() &&
        !mayBeForSomeRanks(Exchanges, {In, flow::FlowGraph::Entry},
                           {Send.Call, Send.Called, Send.Comm},
                           /*ByOwnGuards=*/false) &&
        !mayHaveOtherArm(Exchanges, {Send.Call, Send.Called, Send.Comm}))
      return MutualSend{placeOf(Send.Call), Send.Called,
                        Blocks == Send.Call ? nullptr : &Blocks.node(),
                        placeOf(Late->Call)};
  }
  return std::nullopt;
}

} // namespace mpitidy::engine
