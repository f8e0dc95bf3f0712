#include "lib/engine/divergence/VaryingBranches.h"
#include "lib/analysis/AccessPath.h"
#include "lib/analysis/LanguageTraits.h"
#include "lib/engine/divergence/RankSpecificCalls.h"

#include "llvm/ADT/Sequence.h"

namespace mpitidy::engine {

using flow::FlowGraph;
using flow::Guard;
using flow::Point;
using flow::Step;
using flow::StepId;
using flow::Variance;
using flow::Viewpoint;
using Kind = flow::Value::Kind;

/// The steps with collectives that are tried in one arm.
constexpr unsigned MostCandidates = 8;

/// The name of the variable in the expression that the evidence is about.
static std::string nameOfVarying(Point Reading, flow::ExpressionId Id,
                                 flow::Variation &Known) {
  const flow::Expression &Part = Reading.In->Flow.Expressions[Id];
  if (Part.Is == flow::Expression::Kind::Load)
    return Part.At->is(ir::NodeKind::Load) &&
                   Known.of(Known.Graph.of(*Reading.In, Id), *Reading.In)
               ? analysis::AccessPath(Part.At->operand(0)).name().str()
               : "";
  for (flow::ExpressionId Operand : Part.Operands)
    if (std::string Name = nameOfVarying(Reading, Operand, Known);
        !Name.empty())
      return Name;
  return "";
}

DivergentCollective describe(const Collective &Made, Point Reading,
                             unsigned Operand, const flow::Evidence &Cause,
                             flow::Variation &Known) {
  DivergentCollective Found{
      .Called = Made.Called,
      .Cause = Cause.Is,
      .Source = Cause.Source,
      .AssignedUnder = Cause.AssignedUnder,
      .Variable =
          nameOfVarying(Reading, Reading.step().Operands[Operand], Known)};
  for (Point Each = Made.Call; Each; Each = Each.caller())
    Found.Where.push_back(&Each.node());
  return Found;
}

namespace {

/// What becomes of the rank that takes the other arm.
struct Absence {
  /// Why it may take part after all; empty if it does not.
  llvm::StringRef Excuse;
  /// Some path lets it go on, with no error to show for it.
  bool GoesOn = false;
  bool Fails = false;
  /// Some of its paths do lead to the collective.
  bool MayCome = false;
  bool Communicates = false;
  const ir::Node *Jump = nullptr;
  const ir::Node *WaitsIn = nullptr;
};

/// Judges the collectives of one arm, for one pair of ranks.
class ArmJudge {
public:
  ArmJudge(Collectives &Calls, const Parting &Ranks, ExcuseListener OnExcuse)
      : Calls(Calls), Ranks(Ranks), Branch(Ranks.Branch), Flow(Branch.In->Flow),
        OnExcuse(OnExcuse) {}

  std::optional<DivergentCollective> judge();

private:
  llvm::SetVector<StepId>
  stepsOfMaker(Viewpoint &Maker, std::optional<StepId> Avoided = {}) const;
  bool mayExclude(const flow::Value &Condition, StepId Top) const;
  bool followGuards(Parting &Pair, StepId Top) const;
  bool visit(Point Each, Parting &Pair, const Collective &Made, StepId Top,
             bool IsEndless, Absence &Found);
  Absence followAbsent(Parting &Pair, const Collective &Made, StepId Top,
                       bool IsEndless, bool PastFailures);
  bool leadsTo(StepId From, StepId To) const;
  bool abortsAfterwards() const;
  bool makerMaySkip(Parting &Pair, StepId Top) const;
  llvm::StringRef excuse(Parting &Pair, const Collective &Made, StepId Top,
                         bool IsEndless, Absence &Found);
  std::optional<DivergentCollective> judgeStep(StepId Top,
                                               llvm::ArrayRef<StepId> Earlier);

  Collectives &Calls;
  const Parting &Ranks;
  const Point Branch;
  const FlowGraph &Flow;
  ExcuseListener OnExcuse;
  llvm::DenseSet<StepId> Skipped;
};

} // namespace

/// The steps up to where the arms meet, with that one if a path comes there.
llvm::SetVector<StepId>
ArmJudge::stepsOfMaker(Viewpoint &Maker, std::optional<StepId> Avoided) const {
  llvm::SetVector<StepId> Reached;
  Reached.insert(Ranks.arm(/*OfMaker=*/true));
  for (std::size_t Done = 0; Done < Reached.size() && Calls.Graph.takeStep();
       ++Done) {
    const Point Each = Branch.to(Reached[Done]);
    if (Each.At != Branch.step().Meeting && Each != Branch &&
        Each.At != Avoided)
      Reached.insert_range(Maker.next(Each));
  }
  return Reached;
}

/// Whether the ranks may part for some values of an option only, and the
/// condition may hold for the others.
bool ArmJudge::mayExclude(const flow::Value &Condition, StepId Top) const {
  StepId First = Branch.At;
  while (!Flow.dominates(First, Top))
    First = Flow[First].Dominator;
  auto IsShared = [&](const flow::Value &Part) {
    return !Part.isLiteral() && !Part.is(Kind::Constant) &&
           !Part.is(Kind::Size) &&
           flow::mentions(Condition, [&](const flow::Value &Other) {
             return &Other == &Part;
           });
  };
  return llvm::any_of(llvm::seq_inclusive(First, Branch.At), [&](StepId Id) {
    return Flow[Id].is(Step::Kind::Branch) && Flow[Id].IsReachable &&
           !Flow[Id].Operands.empty() &&
           flow::mentions(Calls.Graph.operand(Branch.to(Id), 0), IsShared);
  });
}

/// Both ranks share the conditions inside the arm that lead to the step.
bool ArmJudge::followGuards(Parting &Pair, StepId Top) const {
  const auto Guards = Flow.guardsOf(Top, Branch.At);
  return llvm::all_of(llvm::reverse(Guards), [&](Guard Each) {
    const flow::Value &Condition =
        Calls.Graph.operand(Branch.to(Each.Branch), 0);
    if (Each.Branch <= Branch.At)
      return true;
    if (Calls.Known.of(Condition, *Branch.In))
      return Pair.Maker.assume(Condition, Each.Holds);
    return (Pair.Absent.truth(Condition) || Flow[Each.Branch].TestsLoop ||
            !mayExclude(Condition, Top)) &&
           Pair.Maker.assume(Condition, Each.Holds) &&
           Pair.Absent.assume(Condition, Each.Holds);
  });
}

bool ArmJudge::leadsTo(StepId From, StepId To) const {
  llvm::SetVector<StepId> Reached;
  Reached.insert(From);
  for (std::size_t Done = 0; Done < Reached.size() && Calls.Graph.takeStep();
       ++Done)
    if (Reached[Done] != Branch.step().Meeting && Reached[Done] != Branch.At)
      Reached.insert_range(Flow[Reached[Done]].Next);
  return Reached.contains(To);
}

/// Returns whether the path ends at the call.
bool ArmJudge::visit(Point Each, Parting &Pair, const Collective &Made,
                     StepId Top, bool IsEndless, Absence &Found) {
  const link::Effects *Does = Calls.Graph.effects(Each);
  const mpi::Procedure *Called = Calls.Graph.procedure(Each);
  Found.Communicates |= Called ? Called->Kind != mpi::Family::Local
                               : Does && Does->has(link::Trait::Communicates);
  const bool Finalizes = Called ? Called->Does == mpi::Effect::Finalize
                                : Does && Does->has(link::Trait::Finalizes);

  const auto Certain = IsEndless || Finalizes
                           ? Calls.certainIn(Each, Pair.Absent)
                           : llvm::SmallVector<Collective, 2>();
  const auto *Other = llvm::find_if(Certain, [&](const Collective &Own) {
    return Own.Group == Made.Group || Own.isFinalize();
  });
  const bool IsOther =
      Other != Certain.end() && !Calls.mayMatch(Other->Call, Made);
  // Many functions finalize on some path for errors. Code out of view that
  // comes before the collective itself is no stand-in for it.
  const bool MayMatch =
      Made.isFinalize() ? Other != Certain.end() && !IsOther
                        : Calls.mayMatch(Each, Made) ||
                              (Calls.isUnseen(Each) && !leadsTo(Each.At, Top));
  if (MayMatch && IsEndless && !Pair.isPublic() && !Each.step().MayReturn &&
      !Made.isFinalize())
    return true;
  if (MayMatch) {
    Found.Excuse = "the other ranks may come to a matching call";
    Found.WaitsIn = &Each.node();
    return true;
  }
  if (IsOther && (IsEndless || Other->isFinalize())) {
    Found.WaitsIn = Found.WaitsIn ? Found.WaitsIn : &Other->Call.node();
    return Found.GoesOn = true;
  }
  // A library leaves its exceptions to its caller, as it does its error codes.
  if (const ir::Node *Raise = flow::rootOf(*Each.In).Of.IsEntry
                                  ? Calls.Errors.findRaise(Each, Pair.Absent)
                                  : nullptr) {
    Found.Jump = Found.Jump ? Found.Jump : Raise;
    Found.GoesOn = true;
  }
  return Calls.Errors.endsProgram(Each, Pair.Absent);
}

/// With `IsEndless`, the maker never comes to where the arms meet, so all that
/// follows may match its call.
Absence ArmJudge::followAbsent(Parting &Pair, const Collective &Made,
                               StepId Top, bool IsEndless, bool PastFailures) {
  Absence Found;
  if (!PastFailures && !IsEndless &&
      Calls.Errors.holdsFailure(Branch, Pair.Absent))
    return {.Fails = true};
  llvm::SetVector<StepId> Reached;
  Reached.insert(Pair.arm(/*OfMaker=*/false));
  for (std::size_t Done = 0;
       Done < Reached.size() && Found.Excuse.empty() && Calls.Graph.takeStep();
       ++Done) {
    const Point Each = Branch.to(Reached[Done]);
    bool Stops = true;
    if (Each.At == Flow.exit()) {
      // The launcher ends a job in which a rank exits without `MPI_Finalize`.
      Found.GoesOn |= !Branch.In->Of.IsEntry &&
                      !(IsEndless && (Pair.isPublic() || Made.isFinalize()));
    } else if (Each.At == Top || Each == Branch) {
      Found.MayCome |= Each.At == Top;
    } else if (Each.At == Branch.step().Meeting && !IsEndless) {
      Found.GoesOn = true;
    } else if (!PastFailures && !IsEndless &&
               Calls.Errors.signalsFailure(Each, Pair.Absent)) {
      Found.Fails = true;
    } else {
      Stops = false;
      if (Each.step().is(Step::Kind::Call))
        Stops = visit(Each, Pair, Made, Top, IsEndless, Found);
      else if (Each.step().is(Step::Kind::Jump) && !Found.Jump &&
               Each.node().Where && !Each.node().Implicit &&
               !leadsTo(Each.At, Top))
        Found.Jump = &Each.node();
    }
    if (Stops)
      continue;
    for (StepId To : Pair.Absent.next(Each))
      if (PastFailures || IsEndless || !Each.step().is(Step::Kind::Branch) ||
          Each.step().Operands.empty() || Each.step().TestsLoop ||
          !Flow[To].MayReturn ||
          analysis::traitsOf(Each.node()).FinalizesAtExit ||
          !Calls.Errors.isErrorArm(Each, To == Each.step().Next.front(),
                                   Pair.Absent) ||
          leadsTo(To, Top))
        Reached.insert(To);
      else
        Found.Fails = true;
  }
  return Found;
}

/// Some ranks may wait in a collective while another explains and aborts.
bool ArmJudge::abortsAfterwards() const {
  llvm::SetVector<StepId> Reached;
  Reached.insert(Branch.step().Meeting.value_or(Flow.exit()));
  for (std::size_t Done = 0; Done < Reached.size(); ++Done) {
    if (Flow[Reached[Done]].MayReturn ||
        Calls.mayBeIn(Branch.to(Reached[Done])))
      return false;
    Reached.insert_range(Flow[Reached[Done]].Next);
  }
  return true;
}

bool ArmJudge::makerMaySkip(Parting &Pair, StepId Top) const {
  // An enclosing loop is taken to go on.
  Viewpoint Maker = Pair.Maker;
  for (StepId Id = Top < Branch.At ? Branch.At + 1 : Flow.exit();
       Id < Branch.step().Meeting; ++Id)
    if (Flow[Id].TestsLoop && Flow[Id].IsReachable)
      std::ignore = Maker.assume(Calls.Graph.operand(Branch.to(Id), 0), true);
  return llvm::any_of(stepsOfMaker(Maker, Top), [&](StepId Each) {
    const mpi::Procedure *Called = Calls.Graph.procedure(Branch.to(Each));
    return Each == Branch.step().Meeting ||
           (Each != Top && Calls.Errors.findRaise(Branch.to(Each), Maker) &&
            Each < Top && Flow.dominates(Ranks.arm(true), Each)) ||
           (Each != Top && Called && Called->Does == mpi::Effect::Finalize);
  });
}

llvm::StringRef ArmJudge::excuse(Parting &Pair, const Collective &Made,
                                 StepId Top, bool IsEndless, Absence &Found) {
  if (!Calls.Known.variesWithin(Pair.Cause, *Made.Group))
    return "the condition is not known to vary within its communicator";
  if (const char *Why = whyForSomeRanks(Calls, Made, Pair.Maker))
    return Why;
  // Each rank may start it in an iteration of its own, as to signal its end.
  if (Made.Called->Runs != mpi::Mode::Blocking && !Branch.step().TestsLoop &&
      Top > Branch.At && llvm::any_of(llvm::seq(Branch.At), [&](StepId Head) {
        return Flow[Head].LoopEnd >= Top;
      }))
    return "the other ranks may start it in a later iteration";
  if (IsEndless && !Made.IsFirst)
    return "the ranks part for good, and may each make their own calls";

  Found = followAbsent(Pair, Made, Top, IsEndless, /*PastFailures=*/false);
  if (Found.Excuse.empty() && !Found.GoesOn && Found.Fails &&
      Calls.Errors.isFailureIgnored(*Branch.In))
    Found = followAbsent(Pair, Made, Top, IsEndless, /*PastFailures=*/true);
  if (!Found.Excuse.empty())
    return Found.Excuse;
  if (!Found.GoesOn || (!IsEndless && abortsAfterwards()))
    return Found.MayCome
               ? "the other ranks come to it too"
               : "the other ranks end the job, or return an error code";
  // Only a way out that the absent rank alone has keeps it from the call.
  if (Found.MayCome && (IsEndless || (!Found.Jump && !Found.WaitsIn) ||
                        Found.Communicates || makerMaySkip(Pair, Top)))
    return "the other ranks may come to it too";
  if (!IsEndless && Branch.step().Meeting == Flow.exit() &&
      Calls.Errors.isErrorArm(Branch, Pair.Holds, Pair.Maker))
    return "it is on a path that returns an error code";
  const ir::Node *Half = findHalfAround(Calls, Pair, Made, Skipped);
  if (Half == &Made.Call.node())
    return "another function has a matching call under a test of the rank";
  if (Half) {
    Found.WaitsIn = Half;
    return "the other ranks may make their part";
  }
  if (!Calls.Graph.hasBudget())
    return "the search has spent its steps";
  if (mayBeForSomeRanks(Calls, Branch, Made,
                        /*ByOwnGuards=*/Pair.Cause.Is != Variance::Rank))
    return "only some ranks may come to the branch";
  return "";
}

/// `Earlier` are the steps of the arm that may have made a collective.
std::optional<DivergentCollective>
ArmJudge::judgeStep(StepId Top, llvm::ArrayRef<StepId> Earlier) {
  Parting Pair = Ranks;
  if (!followGuards(Pair, Top))
    return std::nullopt;
  for (Collective Made : Calls.certainIn(Branch.to(Top), Pair.Maker)) {
    const bool IsEndless = Made.isFinalize() || !Flow[Top].MayReturn;
    Made.IsFirst =
        Made.IsFirst && IsEndless &&
        llvm::none_of(Earlier, [&](StepId Each) { return leadsTo(Each, Top); });
    Absence Absent;
    if (const llvm::StringRef Why = excuse(Pair, Made, Top, IsEndless, Absent);
        !Why.empty()) {
      OnExcuse(Made.Call.node(), Why, Absent.WaitsIn);
      continue;
    }
    DivergentCollective Found =
        describe(Made, Branch, 0, Ranks.Cause, Calls.Known);
    Found.Test = &Branch.node();
    Found.Jump = IsEndless ? nullptr : Absent.Jump;
    Found.WaitsIn = Absent.WaitsIn;
    Found.EndsLoop = Branch.step().TestsLoop || Top < Branch.At;
    Found.NeedsAnotherCondition = Absent.MayCome || IsEndless;
    const flow::Value *Root = Calls.Graph.argument(Made.Call, mpi::Role::Root);
    Found.NamesRoot =
        Root && !Root->isLiteral() &&
        flow::mentions(Calls.Graph.operand(Branch, 0),
                       [&](const flow::Value &Part) { return &Part == Root; });
    Found.IsLeftOut = Found.NamesRoot && !Pair.Maker.evaluate(*Root);
    return Found;
  }
  return std::nullopt;
}

std::optional<DivergentCollective> ArmJudge::judge() {
  Viewpoint Maker = Ranks.Maker;
  auto Steps = stepsOfMaker(Maker).takeVector();
  llvm::erase(Steps, Branch.step().Meeting);
  llvm::sort(Steps, [&](StepId A, StepId B) {
    return std::pair(A < Branch.At, A) < std::pair(B < Branch.At, B);
  });
  Skipped.insert_range(Steps);

  unsigned Tried = 0;
  llvm::SmallVector<StepId, 4> Earlier;
  for (StepId Top : Steps) {
    const Point Here = Branch.to(Top);
    if (Calls.mayBeIn(Here) && Tried++ < MostCandidates)
      if (auto Found = judgeStep(Top, Earlier))
        return Found;
    if (Calls.mayBeIn(Here) || Calls.isUnseen(Here))
      Earlier.push_back(Top);
  }
  return std::nullopt;
}

/// Whether a step on a path from the branch to where its arms meet has the
/// property.
static bool anyBetween(Point Branch, llvm::function_ref<bool(Point)> Holds) {
  llvm::SmallSetVector<StepId, 16> Reached(llvm::from_range,
                                           Branch.step().Next);
  for (std::size_t Done = 0; Done < Reached.size(); ++Done) {
    const Point Each = Branch.to(Reached[Done]);
    if (Each.At == Branch.step().Meeting)
      continue;
    if (Holds(Each))
      return true;
    Reached.insert_range(Each.step().Next);
  }
  return false;
}

/// Whether the value is only assigned values that the condition treats alike.
static bool isIndifferent(const flow::Value &Condition,
                          const flow::Evidence &Cause, const Viewpoint &Rank) {
  std::array<std::optional<bool>, 2> Outcomes;
  for (auto [Outcome, Alternative] : llvm::zip(Outcomes, Cause.Alternatives)) {
    Viewpoint Own = Rank;
    if (const auto Number =
            Alternative ? Own.evaluate(*Alternative) : std::nullopt) {
      Own.bind(*Cause.Assigned, *Number);
      Outcome = Own.truth(Condition);
    }
  }
  return Outcomes[0] && Outcomes[0] == Outcomes[1];
}

/// The other operand of a logical operator, if the arm leads straight to one.
static Point nextTest(Point Arm) {
  while (Arm.step().is(Step::Kind::Label) && Arm.step().Next.size() == 1 &&
         Arm.step().Previous.size() == 1)
    Arm = Arm.to(Arm.step().Next.front());
  return Arm.step().is(Step::Kind::Branch) && !Arm.step().Operands.empty()
             ? Arm
             : Point();
}

/// A test of a reduction's result may have shown that all parts are equal.
static bool isCheckedByResult(Collectives &Calls, Point Branch,
                              const flow::Pool &By, Viewpoint &Rank) {
  auto IsResult = [&](const flow::Value &Part) {
    return Part.is(Kind::Output) && Part.Where == By.Call;
  };
  auto TestsResult = [&](Point Each) {
    return flow::mentions(Calls.Graph.operand(Each, 0), IsResult);
  };
  // The test at the head of a loop reads the last iteration's result.
  auto ReadsResult = [&](const flow::Value &Part) {
    return IsResult(Part) ||
           (flow::isLoopPhi(Part) &&
            IsResult(Calls.Graph.incoming(Part, Part.Where.step().LoopEnd)));
  };
  if (llvm::any_of(Branch.step().Next, [&](StepId Arm) {
        const Point Next = nextTest(Branch.to(Arm));
        return Next &&
               flow::mentions(Calls.Graph.operand(Next, 0), ReadsResult);
      }))
    return true;
  // A program that compares the result with another amount checks its parts.
  for (StepId Id = 0; Id < Branch.At; ++Id)
    if (const Point Each = Branch.to(Id);
        Each.step().is(Step::Kind::Branch) && Each.step().IsReachable &&
        !Each.step().Operands.empty() &&
        flow::mentions(Calls.Graph.operand(Each, 0),
                       [](const flow::Value &Part) {
                         return Part.is(Kind::Arithmetic) &&
                                Part.Op == ir::Operator::NotEqual &&
                                !Part.Right->isLiteral();
                       }) &&
        TestsResult(Each))
      return true;
  if (By.Accumulates && Rank.truth(*By.Result) == true)
    return false;
  if ((!By.Accumulates && TestsResult(Branch)) ||
      llvm::any_of(Branch.In->Flow.guardsOf(Branch.At), [&](Guard Each) {
        return TestsResult(Branch.to(Each.Branch));
      }))
    return true;

  // In `if (own || any)`, the second test sends all ranks the same way.
  Point Reduces = By.Call;
  while (Reduces && Reduces.In != Branch.In)
    Reduces = Reduces.caller();
  return (!Reduces || Reduces.At < Branch.At) &&
         anyBetween(Branch, [&](Point Each) {
           return Each.At > Branch.At && Each.step().is(Step::Kind::Branch) &&
                  !Each.step().Operands.empty() && !Each.step().TestsLoop &&
                  TestsResult(Each);
         });
}

/// The ranks of a group of that size that may take one arm, and the other.
static std::array<std::vector<Viewpoint>, 2>
partRanks(Collectives &Calls, Point Branch, const flow::Evidence &Cause,
          int Size) {
  const flow::Value &Condition = Calls.Graph.operand(Branch, 0);
  std::vector<std::optional<std::int64_t>> Ranks(1);
  if (Cause.Is == Variance::Rank) {
    const std::set<std::int64_t> Sample{0, 1, std::min(2, Size - 1), Size - 1};
    Ranks.assign(Sample.begin(), Sample.end());
  }
  std::array<std::vector<Viewpoint>, 2> ByOutcome;
  for (std::optional<std::int64_t> Rank : Ranks) {
    Viewpoint Own(Calls.Known, Cause.Within, Rank, Size);
    if (!Own.arriveAt(Branch) ||
        !llvm::all_of(Cause.Premises, [&](flow::Assumption Each) {
          return Own.assume(*Each.first, Each.second);
        }))
      continue;
    if ((!Cause.IsFirm && !Own.truth(Condition)) ||
        (!Rank && isIndifferent(Condition, Cause, Own)) ||
        (Cause.PooledBy && Cause.PooledBy->Result &&
         isCheckedByResult(Calls, Branch, *Cause.PooledBy, Own)))
      return {};
    for (bool Holds : {false, true})
      if (Viewpoint Taking = Own; Taking.assume(Condition, Holds))
        ByOutcome[Holds].push_back(std::move(Taking));
  }
  return ByOutcome;
}

static std::optional<DivergentCollective>
judgeArm(Collectives &Calls, Point Branch, const flow::Evidence &Cause,
         bool Holds, llvm::ArrayRef<int> Sizes, ExcuseListener OnExcuse) {
  std::optional<DivergentCollective> Last;
  for (int Size : Sizes) {
    const auto ByOutcome = partRanks(Calls, Branch, Cause, Size);
    const std::vector<Viewpoint> &Makers = ByOutcome[Holds];
    const std::vector<Viewpoint> &Others = ByOutcome[!Holds];
    if (Makers.empty())
      continue;
    std::optional<DivergentCollective> Found;
    for (const Viewpoint &Maker : Makers)
      for (const Viewpoint &Absent : Others)
        if (!Found && (!Maker.rank() || Maker.rank() != Absent.rank()))
          Found =
              ArmJudge(Calls, {Branch, Cause, Holds, Maker, Absent}, OnExcuse)
                  .judge();
    // The program may assume a process count at which all is well.
    if (!Found || Cause.Is != Variance::Rank)
      return Found;
    if (!Found->NamesRoot && Size > 2 &&
        Makers.size() + Others.size() == std::min<std::size_t>(Size, 4) &&
        (Makers.size() == 1 || Others.size() == 1)) {
      Found->IsLeftOut = Makers.size() > 1;
      Found->Rank = (Found->IsLeftOut ? Others : Makers).front().rank();
      // A test that picks the last rank names none.
      if (Last && Last->Rank && Last->Rank != Found->Rank)
        Found->Rank.reset();
    }
    Last = Found;
  }
  return Last;
}

std::optional<DivergentCollective> judgeBranch(Collectives &Calls, Point Branch,
                                               llvm::ArrayRef<int> Sizes,
                                               ExcuseListener OnExcuse) {
  // A rank may skip messages on a count that its neighbours know, but they
  // cannot know its clock or its residual.
  const bool TestsReals = Branch.node().Operands.size() == 2 &&
                          Branch.node().operand(0).Ty->is(ir::TypeKind::Real);
  if (Branch.step().Operands.empty() || (Calls.AreExchanges && !TestsReals) ||
      !anyBetween(Branch, [&](Point Each) { return Calls.mayBeIn(Each); }))
    return std::nullopt;
  const flow::Value &Condition = Calls.Graph.operand(Branch, 0);
  const flow::Evidence *Cause = Calls.Known.of(Condition, *Branch.In);
  if (!Cause || (!Cause->IsFirm && Cause->Is != Variance::Rank) ||
      (Cause->Is == Variance::Rank &&
       flow::takesTurns(Calls.Graph, Condition) && !Branch.step().TestsLoop))
    return std::nullopt;
  // The root may gather the length of a table to check that all agree.
  if (Cause->Is == Variance::Pooled && Branch.step().TestsLoop)
    if (const mpi::Procedure *By = mpi::findProcedure(Cause->Source->Name);
        By && By->find(mpi::Role::Root) && !By->find(mpi::Role::Op))
      return std::nullopt;
  if (Calls.AreExchanges && Cause->Is != Variance::Clock &&
      Cause->Is != Variance::Pooled)
    return std::nullopt;
  for (bool Holds : {true, false})
    if (auto Found = judgeArm(Calls, Branch, *Cause, Holds, Sizes, OnExcuse);
        Found && (Found->EndsLoop || !Calls.AreExchanges))
      return Found;
  return std::nullopt;
}

} // namespace mpitidy::engine
