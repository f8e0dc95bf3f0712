#include "lib/analysis/flow/Skips.h"

#include "lib/analysis/flow/ErrorPaths.h"
#include "lib/ir/Search.h"

#include "llvm/ADT/Sequence.h"

namespace mpitidy::flow {

using Steps = llvm::SetVector<StepId, std::vector<StepId>>;
using Edges = llvm::SmallVector<StepId, 2> Step::*;

/// The steps that paths from `Starts` come to without passing `Avoided`.
static Steps closure(Point Avoided, llvm::ArrayRef<StepId> Starts,
                     Edges Along) {
  Steps Reached(llvm::from_range, Starts);
  for (std::size_t Done = 0; Done < Reached.size(); ++Done)
    if (Reached[Done] != Avoided.At)
      Reached.insert_range(Avoided.In->Flow[Reached[Done]].*Along);
  return Reached;
}

static const ir::Node *findJump(const Skip &Found) {
  const FlowGraph &Flow = Found.Branch.In->Flow;
  const StepId Arm = Flow.arm({Found.Branch.At, Found.Holds});
  for (StepId Id : Found.Path)
    if (const Step &Each = Flow[Id];
        (Each.is(Step::Kind::Jump) ||
         (Each.is(Step::Kind::Call) && Each.At->is(ir::Builtin::Exit))) &&
        Each.At->Where && !Each.At->Implicit && Flow.dominates(Arm, Id))
      return Each.At;
  return nullptr;
}

/// Whether both conditions read a scalar by the same words. Code out of view
/// may change it in between, but seldom does.
static bool readTheSame(const ir::Node &One, const ir::Node &Other) {
  return ir::anyNode(One, [&](const ir::Node &Read) {
    return Read.is(ir::NodeKind::Load) && Read.Ty->isIntegral() &&
           ir::anyNode(Other, [&](const ir::Node &Each) {
             return ir::isSameTree(Read, Each);
           });
  });
}

std::vector<Skip> findSkips(Variation &Known, Point Begin,
                            llvm::function_ref<bool(Point)> MayEnd,
                            llvm::function_ref<bool(Point)> IsRelated) {
  const FlowGraph &Flow = Begin.In->Flow;
  const Steps Later = closure(Begin, Begin.step().Next, &Step::Next);
  llvm::SmallVector<StepId> Ends;
  llvm::copy_if(Later, std::back_inserter(Ends), [&](StepId Id) {
    return Id != Begin.At && MayEnd(Begin.to(Id));
  });
  const Steps AfterEnd = closure(Begin, Ends, &Step::Next);
  const Steps BeforeEnd = closure(Begin, Ends, &Step::Previous);
  // The cases of a chain may well be all that there are. What follows a test
  // for an error is meant for all paths.
  auto MayRuleOut = [&](Guard Above, const Skip &Found) {
    const StepId Other = Flow.arm({Above.Branch, !Above.Holds});
    return BeforeEnd.contains(Other) && !Flow[Above.Branch].TestsLoop &&
           (!Found.Jump || IsRelated(Begin.to(Above.Branch)) ||
            readTheSame(*Flow[Above.Branch].At, Found.Branch.node()));
  };
  auto RepeatsGuard = [&](Point Branch) {
    return llvm::any_of(Flow.guardsOf(Begin.At), [&](Guard Above) {
      return !Flow[Above.Branch].TestsLoop &&
             readTheSame(*Flow[Above.Branch].At, Branch.node());
    });
  };

  std::vector<Skip> All;
  ErrorPaths Errors(Known.Graph);
  for (StepId Id : Later) {
    const Point Branch = Begin.to(Id);
    const Step &Own = Branch.step();
    if (!Own.is(Step::Kind::Branch) || Own.Operands.empty() || Own.TestsLoop ||
        BeforeEnd.contains(Own.Next.front()) ==
            BeforeEnd.contains(Own.Next.back()) ||
        AfterEnd.contains(Id) || !Flow.dominates(Begin.At, Id) ||
        IsRelated(Branch) || RepeatsGuard(Branch))
      continue;
    const bool Holds = BeforeEnd.contains(Own.Next.back());
    const StepId Arm = Flow.arm({Id, Holds});
    Known.Graph.renewBudget();
    Viewpoint AnyRank(Known, {}, std::nullopt, /*Size=*/2);
    if (!AnyRank.arriveAt(Branch) ||
        AnyRank.outcome(Branch) == std::optional(!Holds) ||
        (Flow[Arm].MayReturn && Errors.isErrorArm(Branch, Holds, AnyRank)))
      continue;
    Skip Found{Branch, Holds, closure(Begin, Arm, &Step::Next).takeVector()};
    Found.Jump = findJump(Found);
    if (llvm::none_of(Flow.guardsOf(Id, Begin.At),
                      [&](Guard Above) { return MayRuleOut(Above, Found); }))
      All.push_back(std::move(Found));
  }
  return All;
}

Point stepOf(Activation &In, const ir::Node &Call) {
  for (StepId Id : llvm::seq(In.Flow.exit()))
    if (In.Flow[Id].At == &Call && In.Flow[Id].IsReachable)
      return {&In, Id};
  return {};
}

} // namespace mpitidy::flow
