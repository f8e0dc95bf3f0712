#include "lib/engine/divergence/OtherHalves.h"
#include "lib/analysis/AccessPath.h"

namespace mpitidy::engine {

using flow::FlowGraph;
using flow::Guard;
using flow::Point;
using flow::StepId;

/// A master may be this many calls below the branch that sends its workers
/// elsewhere.
constexpr unsigned MostCallersUp = 4;

/// Whether two calls of the procedure name a common buffer, or need none.
static bool shareData(const mpi::Procedure &Called, const ir::Node &A,
                      const ir::Node &B) {
  auto NameIn = [](const ir::Node &Call, const mpi::Transfer &Data) {
    return analysis::AccessPath(Call.operand(Data.Buffer)).name();
  };
  return Called.Transfers.empty() || A.Name != B.Name ||
         llvm::any_of(Called.Transfers, [&](const mpi::Transfer &Mine) {
           return llvm::any_of(Called.Transfers,
                               [&](const mpi::Transfer &Theirs) {
                                 return NameIn(B, Theirs) == NameIn(A, Mine) &&
                                        !B.operand(Theirs.Buffer)
                                             .unconverted()
                                             .is(ir::NodeKind::MpiConstant);
                               });
         });
}

namespace {

class Surroundings {
public:
  Surroundings(Collectives &Calls, Parting &Ranks, const Collective &Made,
               const llvm::DenseSet<StepId> &Skipped)
      : Calls(Calls), Ranks(Ranks), Made(Made), Skipped(Skipped),
        Flow(Ranks.Branch.In->Flow) {}

  /// Returns the other half, or null.
  const ir::Node *search(bool IsForward);

  /// A search has come to an end of the function.
  bool IsOpen = false;

private:
  bool isCommon(Point Each, bool IsForward);
  bool isHalf(Point Each);
  bool isGivenVarying(Point Call);
  bool hasMatch(Point Each, flow::Viewpoint &Rank) {
    return llvm::any_of(Calls.certainIn(Each, Rank),
                        [&](const Collective &Other) {
                          return Calls.mayMatch(Other.Call, Made);
                        });
  }

  Collectives &Calls;
  Parting &Ranks;
  const Collective &Made;
  const llvm::DenseSet<StepId> &Skipped;
  const FlowGraph &Flow;
};

} // namespace

/// A common call of the same procedure may be taken for the missing one, so it
/// does not bring the ranks in step.
bool Surroundings::isCommon(Point Each, bool IsForward) {
  const std::optional<Collective> Other = Calls.at(Each);
  return Other && Other->Group == Made.Group && !Calls.mayMatch(Each, Made) &&
         (IsForward ? Flow.postdominates(Each.At, Ranks.Branch.At)
                    : Flow.dominates(Each.At, Ranks.Branch.At));
}

bool Surroundings::isGivenVarying(Point Call) {
  const auto Given = llvm::ArrayRef(Call.node().Operands)
                         .take_back(Call.step().Operands.size());
  return llvm::any_of(llvm::enumerate(Given), [&](const auto &Each) {
    const flow::Value *Passed = &Calls.Graph.operand(Call, Each.index());
    if (const ir::Type *Target = Each.value()->Ty->Element;
        Target && Target->isIntegral() && !Target->isByte())
      Passed = &Calls.Graph.read(*Passed, *Target, Call.before());
    const flow::Evidence *Varying = Calls.Known.of(*Passed, *Call.In);
    return Varying && Varying->Is == Ranks.Cause.Is;
  });
}

bool Surroundings::isHalf(Point Each) {
  const bool IsSeen = Calls.mayMatch(Each, Made);
  if (!IsSeen && !Calls.isUnseen(Each))
    return false;
  const bool IsDirect = Calls.Graph.procedure(Each);
  if (IsDirect) {
    const flow::Value *Root = Calls.Graph.argument(Each, mpi::Role::Root);
    if (Root && Calls.Known.of(*Root, *Each.In))
      return true;
  } else if (IsSeen &&
             hasMatch(Each, Ranks.Absent) != hasMatch(Each, Ranks.Maker)) {
    return true;
  } else if (!hasMatch(Each, Ranks.Maker) && isGivenVarying(Each)) {
    return IsSeen || Ranks.isPublic();
  }

  flow::Viewpoint Absent = Ranks.Absent;
  bool IsExclusive = false;
  for (Guard Above : Flow.guardsOf(Each.At)) {
    const Point Branch = Each.to(Above.Branch);
    if (Flow.dominates(Flow.arm(Above), Ranks.Branch.At))
      break;
    const flow::Value &Condition = Calls.Graph.operand(Branch, 0);
    // What the ranks know of a loop's variables is about one iteration.
    const bool Changes = flow::mentions(Condition, flow::isLoopPhi);
    if (!Changes && !Absent.assume(Condition, Above.Holds))
      return false;
    const std::optional<bool> AtMaker =
        Changes ? std::nullopt : Ranks.Maker.truth(Condition);
    // What follows a test for an error is meant for all.
    if (AtMaker == Above.Holds ||
        (!AtMaker && !Branch.step().TestsLoop &&
         Calls.Errors.isErrorArm(Branch, !Above.Holds, Ranks.Maker)))
      continue;
    // An unknown condition may be a test of the rank in disguise.
    if (AtMaker)
      IsExclusive = true;
    else if (const flow::Evidence *Varying =
                 Calls.Known.of(Condition, *Each.In))
      IsExclusive |= IsDirect || (Varying->Is == Ranks.Cause.Is &&
                                  (IsSeen || Ranks.isPublic()));
    else if (!Branch.step().TestsLoop && Ranks.isPublic())
      IsExclusive |=
          IsDirect ? shareData(*Made.Called, Made.Call.node(), Each.node())
                   : !IsSeen && takesHandle(Each.node());
  }
  return IsExclusive;
}

const ir::Node *Surroundings::search(bool IsForward) {
  llvm::SetVector<StepId> Reached;
  Reached.insert(IsForward ? Ranks.Branch.step().Meeting.value_or(Flow.exit())
                           : Ranks.Branch.step().Dominator);
  for (std::size_t Done = 0; Done < Reached.size() && Calls.Graph.takeStep();
       ++Done) {
    const Point Each = Ranks.Branch.to(Reached[Done]);
    IsOpen |= Each.At == FlowGraph::Entry || Each.At == Flow.exit();
    if (Each == Ranks.Branch || (IsForward && Skipped.contains(Each.At)) ||
        isCommon(Each, IsForward))
      continue;
    if (!Skipped.contains(Each.At) && isHalf(Each))
      return &Each.node();
    Reached.insert_range(IsForward ? Ranks.Absent.next(Each)
                                   : llvm::ArrayRef(Each.step().Previous));
  }
  return nullptr;
}

const ir::Node *findHalfAround(Collectives &Calls, Parting &Ranks,
                               const Collective &Made,
                               const llvm::DenseSet<StepId> &Skipped) {
  Surroundings Around(Calls, Ranks, Made, Skipped);
  for (bool IsForward : {true, false})
    if (const ir::Node *Half = Around.search(IsForward))
      return Half;
  const bool IsElsewhere =
      Around.IsOpen && Ranks.isPublic() && !Made.isFinalize() &&
      !Ranks.Branch.In->Of.IsEntry &&
      Calls.Graph.Unit.hasOtherHalf(Ranks.Branch.In->Of, Made.Call.node(),
                                    Ranks.Maker.rank().value_or(0));
  return IsElsewhere ? &Made.Call.node() : nullptr;
}

/// Whether a step that only that arm leads to may be a part of the collective.
static bool mayMatchIn(Collectives &Calls, Point Branch, bool Holds,
                       const Collective &Made) {
  llvm::SetVector<StepId> Reached;
  Reached.insert(Branch.In->Flow.arm({Branch.At, Holds}));
  for (std::size_t Done = 0; Done < Reached.size() && Calls.Graph.takeStep();
       ++Done) {
    const Point Each = Branch.to(Reached[Done]);
    if (Each.At == Branch.step().Meeting || Each.At <= Branch.At)
      continue;
    if (Each.step().MayReturn == Branch.step().MayReturn &&
        Calls.mayMatch(Each, Made))
      return true;
    Reached.insert_range(Each.step().Next);
  }
  return false;
}

namespace {
/// The branches that may part the ranks, beyond the tests of the rank.
enum class Suspected : std::uint8_t {
  RankTests,
  /// Those on unknown conditions too, if the other arm has a matching call.
  Alternatives,
  AnyVarying,
  All
};
} // namespace

static bool isUnderParting(Collectives &Calls, Point Reached,
                           const Collective &Made, Suspected Level) {
  return llvm::any_of(Reached.In->Flow.guardsOf(Reached.At), [&](Guard Above) {
    const Point Branch = Reached.to(Above.Branch);
    const flow::Evidence *Varying =
        Calls.Known.of(Calls.Graph.operand(Branch, 0), *Reached.In);
    if (Varying && (Level >= Suspected::AnyVarying ||
                    (Varying->IsFirm && Varying->Is == flow::Variance::Rank)))
      return !Calls.Errors.isErrorArm(Branch, !Above.Holds,
                                      {Calls.Known, {}, std::nullopt, 2});
    return (Varying || Level == Suspected::Alternatives ||
            Level == Suspected::All) &&
           !Branch.step().TestsLoop &&
           mayMatchIn(Calls, Branch, !Above.Holds, Made);
  });
}

bool mayBeForSomeRanks(Collectives &Calls, Point Reached,
                       const Collective &Made, bool ByOwnGuards) {
  if (ByOwnGuards &&
      isUnderParting(Calls, Reached, Made,
                     Reached == Made.Call ? Suspected::All
                                          : Suspected::AnyVarying))
    return true;
  for (; Reached.caller(); Reached = Reached.caller())
    if (isUnderParting(Calls, Reached.caller(), Made, Suspected::All))
      return true;

  Calls.Graph.renewBudget();
  llvm::SetVector<const ir::Function *> Callers;
  Callers.insert(&Reached.In->Of);
  for (std::size_t Level = 0, Done = 0; Level < MostCallersUp; ++Level)
    for (const std::size_t End = Callers.size(); Done < End; ++Done)
      for (Point Call : Calls.Graph.callsOf(*Callers[Done])) {
        if (isUnderParting(Calls, Call, Made,
                           Level == 0 ? Suspected::Alternatives
                                      : Suspected::RankTests))
          return true;
        Callers.insert(&Call.In->Of);
      }
  return false;
}

bool mayHaveOtherArm(Collectives &Calls, const Collective &Made) {
  for (Point Each = Made.Call; Each; Each = Each.caller())
    for (Guard Above : Each.In->Flow.guardsOf(Each.At))
      if (const Point Branch = Each.to(Above.Branch);
          !Branch.step().TestsLoop &&
          !Calls.Known.of(Calls.Graph.operand(Branch, 0), *Each.In) &&
          mayMatchIn(Calls, Branch, !Above.Holds, Made))
        return true;
  return false;
}

} // namespace mpitidy::engine
