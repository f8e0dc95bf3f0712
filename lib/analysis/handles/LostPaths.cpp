#include "lib/analysis/handles/LostPaths.h"

#include "lib/analysis/Guards.h"
#include "lib/analysis/LanguageTraits.h"
#include "lib/analysis/flow/Skips.h"
#include "lib/analysis/handles/Repetition.h"
#include "lib/ir/Builder.h"
#include "lib/ir/Search.h"
#include "lib/ir/Worksharing.h"
#include "lib/link/summary/Endings.h"
#include "lib/link/summary/MpiUse.h"

#include "llvm/ADT/Sequence.h"

namespace mpitidy::analysis {

using flow::Point;
using flow::Step;
using flow::StepId;
using ir::Node;
using ir::NodeKind;
using link::HandleMention;
using mpi::HandleKind;
using Kind = flow::Value::Kind;
using enum link::HandleUse::Kind;

/// An address has no more parts than this in real code.
constexpr unsigned DeepestAddress = 12;

static Point stepOf(flow::Variation &Known, const Node &Call) {
  flow::Activation *In = Known.Graph.root(*Call.Owner);
  Known.Graph.renewBudget();
  return In ? flow::stepOf(*In, Call) : Point();
}

/// Whether the handle is another, or need not be released, after the mention.
static bool mayEnd(const HandleFates &Fates, const HandleMention &Mention,
                   HandleKind Of) {
  return Fates.mayDo(Frees, Mention) || Fates.mayDo(Keeps, Mention) ||
         Mention.is(Copies) ||
         (Of == HandleKind::Request && Fates.mayDo(Settles, Mention));
}

/// The partner of a message, which may be `MPI_PROC_NULL`; or null.
static const flow::Value *partnerOf(flow::Values &Graph, Point Call) {
  const mpi::Procedure *Called = Graph.procedure(Call);
  return Called && !Called->Transfers.empty() &&
                 Called->Transfers.front().Partner
             ? &Graph.operand(Call, *Called->Transfers.front().Partner)
             : nullptr;
}

bool isSkipped(flow::Variation &Known, const HandleFates &Fates,
               const HandleMention &Made, LostHandle &Lost) {
  const ir::Variable &Var = *Made.Holder->Var;
  const Ancestry Maker = Fates.ancestryOf(Made);
  llvm::DenseSet<const Node *> Ends;
  llvm::SmallVector<const Node *> Uses;
  bool IsStraight = !Fates.Text.JumpsBack;
  for (const HandleMention *Each : Fates.mentionsAfter(Made)) {
    if (Each->is(Escapes) || (Each->is(Lends) && Fates.mayDo(Escapes, *Each)))
      return false;
    if (Each->Formal && (Each->is(Reads) || Each->is(Transfers)))
      Uses.push_back(Each->Site);
    if (!mayEnd(Fates, *Each, Lost.Kind))
      continue;
    const Ancestry Around = Fates.ancestryOf(*Each);
    Ends.insert_range(Around.nodes());
    IsStraight &= Around.isCertainIn(Around.sharedWith(Maker));
    // No path gets past this to the later ones.
    if (IsStraight && Each > &Made && Around.loop() == Maker.loop())
      return false;
  }
  // Most handles are released whatever happens, and need no flow graph.
  const Point Begin = IsStraight ? Point() : stepOf(Known, *Made.Site);
  // The next iteration may fill another element, and release them all.
  if (!Begin || Var.Ty->is(ir::TypeKind::Pointer) ||
      (!Var.Ty->isIntegral() && (Maker.loop() || Fates.Text.JumpsBack)))
    return false;

  flow::Values &Graph = Known.Graph;
  const flow::Value *Partner = partnerOf(Graph, Begin);
  auto MayEnd = [&](Point Each) { return Ends.contains(Each.step().At); };
  auto IsRelated = [&](Point Branch) {
    return ir::names(Branch.node(), Var) || mayTestOutcome(Branch.node()) ||
           flow::mentions(Graph.operand(Branch, 0),
                          [&](const flow::Value &Part) {
                            return &Part == Partner && !Part.isLiteral();
                          });
  };
  // Only some ranks may get a communicator, and a file may fail to open.
  const bool MayBeNull = Lost.Kind == HandleKind::File ||
                         (Lost.Kind == HandleKind::Comm &&
                          Lost.MadeBy->Does != mpi::Effect::CommDup);
  const flow::FlowGraph &Flow = Begin.In->Flow;
  for (const flow::Skip &Each : findSkips(Known, Begin, MayEnd, IsRelated)) {
    auto ShowsHandle = [&](const Node *Use) {
      const Point At = flow::stepOf(*Begin.In, *Use);
      return At && At.At > Begin.At && Flow.dominates(At.At, Each.Branch.At);
    };
    auto MayFinalize = [&](StepId Id) {
      return Flow[Id].is(Step::Kind::Call) && link::finalizerIn(*Flow[Id].At);
    };
    // What is left at the end of MPI is no loss.
    const bool Repeats = llvm::is_contained(Each.Path, Begin.At);
    const bool Returns = llvm::is_contained(Each.Path, Flow.exit()) &&
                         !Fates.Owner.IsEntry &&
                         llvm::none_of(Each.Path, MayFinalize);
    if ((!Repeats && !Returns) ||
        (MayBeNull && llvm::none_of(Uses, ShowsHandle)))
      continue;
    Lost.By = LostHandle::Cause::Skip;
    Lost.LostAt = Each.Jump;
    Lost.Choice = {&Each.Branch.node(), Each.Holds};
    return true;
  }
  return false;
}

/// Whether the value may be another in the next iteration of the loop.
static bool mayChange(flow::Values &Graph, const flow::Value *Each, Point Head,
                      unsigned Depth = 0) {
  if (!Each)
    return false;
  if (Depth > DeepestAddress || Each->is(Kind::Unknown))
    return true;
  if (const flow::Value *Same = flow::invariantOf(Graph, *Each))
    return mayChange(Graph, Same, Head, Depth + 1);
  Point Set = Each->Where;
  while (Set && Set.In != Head.In)
    Set = Set.caller();
  if (Set && Head.At <= Set.At && Set.At <= Head.step().LoopEnd)
    return true;
  return !Each->is(Kind::Phi) && !Each->is(Kind::AfterLoop) &&
         (mayChange(Graph, Each->Left, Head, Depth + 1) ||
          mayChange(Graph, Each->Right, Head, Depth + 1));
}

/// Whether the address is computed from a counter of the loop.
static bool followsCounter(flow::Values &Graph, const flow::Value *Each,
                           Point Head, unsigned Depth = 0) {
  if (!Each || Depth > DeepestAddress)
    return false;
  if (Each->is(Kind::Phi) && Each->Left->is(Kind::Variable))
    return Each->Where == Head && !flow::invariantOf(Graph, *Each);
  return followsCounter(Graph, Each->Left, Head, Depth + 1) ||
         (!Each->is(Kind::Entry) &&
          followsCounter(Graph, Each->Right, Head, Depth + 1));
}

bool isOverwrittenInLoop(flow::Variation &Known, const HandleFates &Fates,
                         const HandleMention &Start) {
  const Node *Loop = Fates.ancestryOf(Start).loop();
  if (!Loop || ir::isSharedLoop(*Loop) || Start.Called->Transfers.empty() ||
      !traitsOf(*Start.Site).KeepsVariables || mayRunOnce(Start.Site) ||
      llvm::any_of(Fates.Text.Mentions, [&](const HandleMention &Each) {
        return !Each.is(Makes) && ir::contains(*Loop, *Each.Site) &&
               (Each.name() == Start.name() || Each.is(Settles) ||
                Each.is(Frees));
      }))
    return false;
  const Point Begin = stepOf(Known, *Start.Site);
  if (!Begin)
    return false;
  Point Head = Begin;
  while (Head.At != flow::FlowGraph::Entry && Head.step().LoopEnd < Begin.At)
    Head = Head.before();
  flow::Values &Graph = Known.Graph;
  const flow::FlowGraph &Flow = Begin.In->Flow;
  auto MayComplete = [&](StepId Id) {
    const link::Effects *Does = Graph.effects(Begin.to(Id));
    return Does &&
           Does->has(link::Trait::Communicates | link::Trait::CallsUnknown);
  };
  const StepId Last = Head.step().LoopEnd;
  if (Last < Begin.At || !Flow.leadsTo(Begin.At, Last, /*Avoided=*/Head.At) ||
      llvm::any_of(llvm::seq(Head.At, Last), MayComplete))
    return false;
  // A buffer for each iteration shows that several are meant to be active.
  const unsigned Request = Start.Formal - Start.Called->Parameters.data();
  return followsCounter(
             Graph,
             &Graph.operand(Begin, Start.Called->Transfers.front().Buffer),
             Head) &&
         !mayChange(Graph, &Graph.operand(Begin, Request), Head);
}

/// The `return 0` or the `exit(0)` in which the path ends, if nothing on it may
/// finalize MPI unseen; or null.
static const Node *successfulExit(flow::Values &Graph, const flow::Skip &Way) {
  const Node *Exit = nullptr;
  for (StepId Id : Way.Path) {
    const Point Each = Way.Branch.to(Id);
    const Node *At = Each.step().At;
    if (const link::Effects *Does = Graph.effects(Each);
        Does && (Does->NeverReturns || !At->Callee ||
                 (!At->Callee->IsDefined && !At->Callee->IsSystem)))
      return nullptr;
    if (!At || (!At->is(NodeKind::Return) && !At->is(ir::Builtin::Exit)))
      continue;
    // Fortran's plain `stop` is how many programs fail.
    if (At->Operands.empty() || !traitsOf(*At).SpellsExitStatus ||
        ir::literalValue(&At->operand(0).unconverted()) != 0)
      return nullptr;
    Exit = At;
  }
  return Exit;
}

std::vector<LostHandle> findEarlyExits(flow::Variation &Known,
                                       const ir::Function &Entry) {
  flow::Values &Graph = Known.Graph;
  const Node *Init = nullptr;
  if (Entry.IsEntry)
    ir::forEachNode(*Entry.Body, [&](const Node &Each) {
      if (const link::MpiUse Made(Each);
          Made && Made.Called->Does == mpi::Effect::Init)
        Init = &Each;
    });
  const Point Begin = Init ? stepOf(Known, *Init) : Point();
  if (!Begin || Graph.Unit.Link.View.mayFinalizeAtExit(Entry.Unit))
    return {};
  auto MayFinalize = [&](Point Each) {
    const link::Effects *Does = Graph.effects(Each);
    if (!Does)
      return Graph.procedure(Each) && link::finalizerIn(Each.node());
    const ir::Function *Callee = Each.node().Callee;
    return Does->has(link::Trait::Finalizes) ||
           (Callee && !Callee->IsDefined && link::finalizerIn(Each.node()));
  };
  // The system may have failed, or have made a process that never had MPI, and
  // MPI may have said that it has ended.
  auto TestsSystem = [&](Point Branch) {
    const flow::Value &Test = Graph.operand(Branch, 0);
    const bool PicksOption = flow::mentions(Test, [](const flow::Value &Part) {
      return Part.is(Kind::Arithmetic) && Part.Op == ir::Operator::NotEqual &&
             Part.Right->is(Kind::Number) && Part.Right->Number > ' ' &&
             Part.Right->Number <= '~';
    });
    return !PicksOption && flow::mentions(Test, [](const flow::Value &Part) {
      return Part.Origin && !Part.isLiteral() && !Part.is(Kind::Rank) &&
             !Part.is(Kind::Size) &&
             (Part.Origin->is(NodeKind::Unknown) ||
              Part.Origin->is(NodeKind::MpiCall) ||
              (Part.Origin->Callee && Part.Origin->Callee->IsSystem));
    });
  };
  std::vector<LostHandle> All;
  for (const flow::Skip &Each :
       findSkips(Known, Begin, MayFinalize, TestsSystem))
    if (const Node *Exit = successfulExit(Graph, Each))
      All.push_back({.By = LostHandle::Cause::Discard,
                     .MadeAt = {Init},
                     .MadeBy = link::MpiUse(*Init).Called,
                     .LostAt = Exit});
  return All;
}

} // namespace mpitidy::analysis
