#include "lib/analysis/flow/ErrorPaths.h"
#include "lib/analysis/AccessPath.h"
#include "lib/analysis/LanguageTraits.h"
#include "lib/ir/Intrinsics.h"
#include "lib/ir/Search.h"

namespace mpitidy::flow {

using ir::NodeKind;
using ir::TypeKind;

/// A function that reports an error and stops is short.
constexpr unsigned DeepestStop = 2;

ErrorPaths::Convention ErrorPaths::conventionOf(const Activation &In) {
  const auto [Entry, IsNew] = Conventions.try_emplace(&In.Of);
  Convention &Own = Entry->second;
  if (!IsNew)
    return Own;
  for (const Step &Each : In.Flow.Steps) {
    if (!Each.is(Step::Kind::Jump) || !Each.IsReachable ||
        Each.At->Operands.empty())
      continue;
    const ir::Node &Given = Each.At->operand(0);
    // What follows a label for failures at the end is not the usual way out.
    if (!Own.Usual || !Given.unconverted().is(NodeKind::Integer) ||
        Given.unconverted().number() >= 0)
      Own.Usual = &Given;
    if (const ir::Variable *Code = analysis::variableReadBy(Given))
      Own.Returned.insert(Code);
  }
  if (Own.Usual && Own.Usual->unconverted().is(NodeKind::Integer))
    Own.Success = Own.Usual->unconverted().number();
  else if (Own.Usual && !Own.Usual->Ty->is(TypeKind::Integer))
    Own.Success.reset();
  return Own;
}

bool ErrorPaths::isFailure(const Value &Code, const Convention &Own,
                           Viewpoint &Rank) {
  if (const std::optional<std::int64_t> Number = Rank.evaluate(Code))
    return Own.Success ? Number != Own.Success : Number == 0;
  return Rank.truth(Code) == (Own.Success == 0);
}

/// Whether the address is where a parameter points: an error argument.
static bool isArgument(const ir::Node &Address) {
  const ir::Variable *Pointer = analysis::variableReadBy(Address);
  return Pointer && !Pointer->IsGlobal &&
         Pointer->Slot < Address.Owner->ParameterCount;
}

static bool hasErrorCodes(const Activation &In) {
  return !In.Of.IsEntry && !analysis::traitsOf(In.Of.WrittenIn).FinalizesAtExit;
}

bool ErrorPaths::signalsFailure(Point Each, Viewpoint &Rank) {
  const Step &Write = Each.step();
  if (!Write.is(Step::Kind::Write) || !hasErrorCodes(*Each.In) ||
      Write.Ty->is(TypeKind::Real) || Write.Ty->is(TypeKind::Handle))
    return false;
  const Convention Own = conventionOf(*Each.In);
  if (Write.At->is(NodeKind::Return)) {
    const Value &Code = Graph.operand(Each, 1);
    return isFailure(Code, Own, Rank) ||
           (!Rank.evaluate(Code) &&
            !ir::isSameTree(Write.At->operand(0), *Own.Usual));
  }
  if (!Write.At->is(NodeKind::Store) && !Write.At->is(NodeKind::Update))
    return false;
  const bool IsReturned =
      Own.Returned.contains(analysis::variableWrittenBy(*Write.At));
  const bool IsLast = !Write.Next.empty() &&
                      Each.In->Flow[Write.Next.front()].is(Step::Kind::Jump);
  if (IsReturned && IsLast && !Rank.evaluate(Graph.operand(Each, 1)))
    return true;
  if (IsReturned)
    return Write.Ty->isIntegral() &&
           isFailure(Graph.operand(Each, 1), Own, Rank);
  const ir::Node &Address = Write.At->operand(0);
  if (!Write.Ty->isIntegral() ||
      (!isArgument(Address) && !link::slotAt(Address)))
    return false;
  // A flag that is cleared, as `ok = false`, may be an error too.
  const Value &Code = Graph.operand(Each, 1);
  return Code.isLiteral() && (Code.Number != 0 ? isArgument(Address) || IsLast
                                               : Write.Ty->is(TypeKind::Bool) &&
                                                     isArgument(Address));
}

bool ErrorPaths::holdsFailure(Point Branch, Viewpoint &Rank) {
  if (!hasErrorCodes(*Branch.In) || Branch.step().Operands.empty())
    return false;
  const Convention Own = conventionOf(*Branch.In);
  const std::vector<Expression> &All = Branch.In->Flow.Expressions;
  for (llvm::SmallVector<ExpressionId> Work{Branch.step().Operands.front()};
       !Work.empty();) {
    const ExpressionId Id = Work.pop_back_val();
    const Expression &Part = All[Id];
    if (Part.Is == Expression::Kind::Node)
      Work.append(Part.Operands);
    if (Part.Is != Expression::Kind::Load || !Part.At->is(NodeKind::Load))
      continue;
    const bool IsWritten = isArgument(Part.At->operand(0)) &&
                           !Graph.of(*Branch.In, Id).is(Value::Kind::Stored) &&
                           Graph.of(*Branch.In, Id).Where.In == Branch.In;
    if (Own.Returned.contains(analysis::variableReadBy(*Part.At))
            ? isFailure(Graph.of(*Branch.In, Id), Own, Rank) ||
                  (Branch.node().unconverted().Op == ir::Operator::Less &&
                   Rank.outcome(Branch) == true)
            : IsWritten && Rank.truth(Graph.of(*Branch.In, Id)) == true)
      return true;
  }
  return false;
}

bool ErrorPaths::endsProgram(Point Call, Viewpoint &Rank, unsigned Depth) {
  const link::Effects *Does = Graph.effects(Call);
  Activation *Callee =
      Does && Does->has(link::Trait::MayExit) && Depth < DeepestStop
          ? Graph.lightCallee(Call)
          : nullptr;
  if (!Callee)
    return false;
  llvm::SmallSetVector<StepId, 16> Reached;
  Reached.insert(FlowGraph::Entry);
  for (std::size_t Done = 0; Done < Reached.size(); ++Done)
    if (const Point Each{Callee, Reached[Done]};
        !endsProgram(Each, Rank, Depth + 1))
      Reached.insert_range(Rank.next(Each));
  return !Reached.contains(Callee->Flow.exit());
}

const ir::Node *ErrorPaths::findRaise(Point Call, Viewpoint &Rank,
                                      unsigned Depth) {
  if (!Call.step().is(Step::Kind::Call))
    return nullptr;
  if (Call.node().Name == ir::FinalizesAtExit)
    return &Call.node();
  const link::Effects *Does = Graph.effects(Call);
  Activation *Callee = Does && Does->has(link::Trait::MayExit) &&
                               Depth < DeepestStop &&
                               analysis::traitsOf(Call.node()).FinalizesAtExit
                           ? Graph.lightCallee(Call)
                           : nullptr;
  if (!Callee)
    return nullptr;
  llvm::SmallSetVector<StepId, 16> Reached;
  Reached.insert(FlowGraph::Entry);
  for (std::size_t Done = 0; Done < Reached.size(); ++Done) {
    const Point Each{Callee, Reached[Done]};
    if (const ir::Node *Raise = findRaise(Each, Rank, Depth + 1))
      return Raise;
    Reached.insert_range(Rank.next(Each));
  }
  return nullptr;
}

/// Whether the branch returns on a global that the call before it may have set,
/// as libraries with one error flag do. The caller can test it in turn.
bool ErrorPaths::passesFlagOn(Point Branch) {
  const ir::Node *Tested = &Branch.node().unconverted();
  if (Tested->Op == ir::Operator::NotEqual && Tested->is(NodeKind::Binary))
    Tested = &Tested->operand(0).unconverted();
  const ir::Variable *Flag = analysis::variableReadBy(*Tested);
  if (!hasErrorCodes(*Branch.In) || !Flag || !Flag->IsGlobal ||
      Branch.step().Meeting != Branch.In->Flow.exit())
    return false;
  return mentions(Graph.operand(Branch, 0), [&](const Value &Part) {
    Point Set = Part.Where;
    while (Set && Set.In != Branch.In)
      Set = Set.caller();
    return Set && Set.step().is(Step::Kind::Call);
  });
}

bool ErrorPaths::isErrorArm(Point Branch, bool Holds, Viewpoint Rank) {
  const FlowGraph &Flow = Branch.In->Flow;
  const StepId Arm = Flow.arm({Branch.At, Holds});
  if (Branch.step().MayReturn && !Flow[Arm].MayReturn)
    return true;
  if (Holds && passesFlagOn(Branch))
    return true;
  if (!Rank.assume(Graph.operand(Branch, 0), Holds) ||
      holdsFailure(Branch, Rank))
    return true;
  llvm::SmallSetVector<StepId, 16> Reached;
  Reached.insert(Arm);
  for (std::size_t Done = 0; Done < Reached.size() && Graph.takeStep();
       ++Done) {
    const Point Each = Branch.to(Reached[Done]);
    if (Each.At == Branch.step().Meeting ||
        (!Branch.step().MayReturn && Each.step().Next.empty()))
      return false;
    if (!signalsFailure(Each, Rank) && !endsProgram(Each, Rank))
      Reached.insert_range(Rank.next(Each));
  }
  return true;
}

bool ErrorPaths::ignoresResult(Point Call) {
  for (Point Each = Call;
       Each.step().Next.size() == 1 && Each.step().Next.front() > Each.At;) {
    Each = Each.to(Each.step().Next.front());
    if (const mpi::Procedure *Called = Graph.procedure(Each);
        Called &&
        (Called->IsCollective || Called->Does == mpi::Effect::Finalize))
      return Called->Kind != mpi::Family::Collective ||
             !Called->find(mpi::Role::Op);
    if (const link::Effects *Does = Graph.effects(Each);
        Does && Does->has(link::Trait::MayExit))
      return false;
  }
  return false;
}

bool ErrorPaths::isFailureIgnored(Activation &In) {
  link::Linker &Link = Graph.Unit.Link;
  if (In.Of.Linked.Links != ir::Linkage::Internal &&
      !Link.View.isInClosedProgram(*Link.definitionOf(In.Of)))
    return false;
  const auto Calls = Graph.callsOf(In.Of);
  return !Calls.empty() &&
         llvm::all_of(Calls, [&](Point Each) { return ignoresResult(Each); });
}

} // namespace mpitidy::flow
