#include "lib/engine/divergence/Messages.h"

#include "llvm/ADT/Sequence.h"

namespace mpitidy::engine {

using flow::Point;
using flow::StepId;
using Kind = flow::Value::Kind;

/// A wrapper lies in a helper, which lies in an exchange.
constexpr unsigned DeepestHelper = 3;
constexpr unsigned DeepestValue = 16;

Messages::Messages(flow::Values &Graph, flow::Activation &Root) {
  add(Graph, Root);
}

void Messages::add(flow::Values &Graph, flow::Activation &In) {
  for (StepId Id : llvm::seq(In.Flow.exit())) {
    const Point Each{&In, Id};
    if (!Each.step().IsReachable)
      continue;
    if (const link::Effects *Does = Graph.effects(Each);
        Does && Does->has(link::Trait::Communicates) &&
        In.Depth < DeepestHelper)
      if (flow::Activation *Helper = Graph.lightCallee(Each))
        add(Graph, *Helper);
    const mpi::Procedure *Called = Graph.procedure(Each);
    if (Called && Called->Does == mpi::Effect::CompleteAll &&
        !Called->find(mpi::Role::Flag))
      Waits.push_back(Each);
    if (!Called || Called->Kind != mpi::Family::PointToPoint)
      continue;
    using mpi::Role;
    for (auto [Partner, Tag] : {std::pair(Role::Destination, Role::SendTag),
                                std::pair(Role::Source, Role::ReceiveTag)})
      if (Called->find(Partner))
        All.push_back({Each, Called, Partner == Role::Destination,
                       Graph.argument(Each, Partner), Graph.argument(Each, Tag),
                       Graph.argument(Each, Role::Count),
                       Graph.argument(Each, Role::Comm)});
  }
}

bool comesBefore(Point Earlier, Point Later) {
  while (Earlier.In != Later.In) {
    Point &Deeper = Earlier.In->Depth > Later.In->Depth ? Earlier : Later;
    Deeper = Deeper.caller();
  }
  const flow::FlowGraph &Flow = Earlier.In->Flow;
  StepId Parting = Earlier.At;
  while (!Flow.dominates(Parting, Later.At))
    Parting = Flow[Parting].Dominator;
  return Earlier.At < Later.At &&
         (Parting == Earlier.At || Flow[Parting].TestsLoop ||
          Flow.leadsTo(Earlier.At, Later.At, /*Avoided=*/Parting));
}

static bool isCounter(flow::Values &Graph, const flow::Value &Each) {
  return flow::isLoopPhi(Each) && Each.Left->is(Kind::Variable) &&
         !(Each.Left->Var && Each.Left->Var->IsGlobal) &&
         !flow::invariantOf(Graph, Each);
}

/// Whether it is what some memory other than a local scalar holds. A receive
/// into an unknown buffer makes that a new value, but leaves the tables alone.
static bool isRead(const flow::Value &Each) {
  return Each.is(Kind::Entry) || Each.is(Kind::Stored) ||
         (Each.is(Kind::Phi) && Each.Where.step().LoopEnd &&
          (!Each.Left->is(Kind::Variable) ||
           (Each.Left->Var && Each.Left->Var->IsGlobal)));
}

static const flow::Value *settled(flow::Values &Graph,
                                  const flow::Value *Each) {
  for (unsigned Depth = 0; Each && Depth < DeepestValue; ++Depth) {
    const flow::Value *Same = flow::invariantOf(Graph, *Each);
    if (!Same && Each->is(Kind::AfterLoop) && isRead(*Each->Left))
      Same = Each->Left;
    if (!Same)
      break;
    Each = Same;
  }
  return Each;
}

bool areAlike(flow::Values &Graph, const flow::Value *One,
              const flow::Value *Other, unsigned Depth) {
  One = settled(Graph, One);
  Other = settled(Graph, Other);
  if (One == Other || !One || !Other || ++Depth > DeepestValue)
    return One == Other;
  if (isCounter(Graph, *One) && isCounter(Graph, *Other))
    return areAlike(
        Graph, &Graph.incoming(*One, One->Where.step().Previous.front()),
        &Graph.incoming(*Other, Other->Where.step().Previous.front()), Depth);
  if (isRead(*One) && isRead(*Other))
    return areAlike(Graph, One->Left, Other->Left, Depth);
  return llvm::is_contained(
             {Kind::Member, Kind::Element, Kind::Arithmetic, Kind::Function},
             One->Is) &&
         std::tie(One->Is, One->Op, One->Number) ==
             std::tie(Other->Is, Other->Op, Other->Number) &&
         areAlike(Graph, One->Left, Other->Left, Depth) &&
         areAlike(Graph, One->Right, Other->Right, Depth);
}

bool followsLoop(flow::Values &Graph, const flow::Value *Each, unsigned Depth) {
  Each = settled(Graph, Each);
  if (!Each || ++Depth > DeepestValue)
    return false;
  return isCounter(Graph, *Each) || followsLoop(Graph, Each->Left, Depth) ||
         (!isRead(*Each) && followsLoop(Graph, Each->Right, Depth));
}

} // namespace mpitidy::engine
