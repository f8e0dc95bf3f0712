#include "lib/analysis/flow/FlowGraph.h"
#include "lib/analysis/flow/Dominators.h"
#include "lib/ir/Builder.h"
#include "lib/ir/Intrinsics.h"
#include "lib/ir/Search.h"

#include "llvm/Support/SaveAndRestore.h"

namespace mpitidy::flow {

using ir::Builtin;
using ir::NodeKind;

/// These keep the builder within its stack, and generated code affordable.
constexpr unsigned DeepestNode = 600;
constexpr std::size_t MostExpressions = 300000;
/// The calls through which an exception is followed up.
constexpr unsigned DeepestRaise = 2;

namespace {

class GraphBuilder {
public:
  GraphBuilder(FlowGraph &Into, const link::Linker &Link)
      : Into(Into), Link(Link) {}

  void build(const ir::Node &Body) {
    add({});
    add({.Is = Expression::Kind::Temporary});
    addStep({});
    value(Body);
    join({Returns});
  }

private:
  /// The steps whose paths are about to meet.
  using Ends = llvm::SmallVector<StepId, 2>;
  /// What becomes of an address.
  enum class Use : std::uint8_t { Accessed, Lent, Kept };

  ExpressionId add(Expression Made) {
    Into.Expressions.push_back(std::move(Made));
    return Into.Expressions.size() - 1;
  }

  void link(StepId From, StepId To) { Into.Steps[From].Next.push_back(To); }

  StepId addStep(Step Made) {
    const StepId Id = Into.Steps.size();
    Into.Steps.push_back(std::move(Made));
    if (Here)
      link(*Here, Id);
    return *(Here = Id);
  }

  void leave(Ends &To) {
    if (Here)
      To.push_back(*Here);
    Here.reset();
  }

  /// Goes on with the current path and those of `Others`.
  StepId join(const Ends &Others) {
    const StepId Id = addStep({});
    for (StepId Each : Others)
      link(Each, Id);
    return Id;
  }

  ExpressionId load(const ir::Node &At, ExpressionId Address) {
    return add({Expression::Kind::Load, &At, {Address}, Here.value_or(0)});
  }

  void write(const ir::Node &At, const ir::Type *Ty, ExpressionId Address,
             ExpressionId Value) {
    addStep({.Is = Step::Kind::Write,
             .At = &At,
             .Operands = {Address, Value},
             .Ty = Ty});
  }

  ExpressionId temporary() {
    return add({.Is = Expression::Kind::Temporary, .Number = ++Temporaries});
  }

  void branch(Step Made, Ends &True, Ends &False) {
    const StepId Id = addStep(std::move(Made));
    for (Ends *Arm : {&True, &False}) {
      Here = Id;
      addStep({});
      leave(*Arm);
    }
  }

  void test(const ir::Node &Condition, Ends &True, Ends &False,
            bool IsOfLoop = false);
  ExpressionId choose(const ir::Node &If);
  ExpressionId logical(const ir::Node &Condition);
  void loop(const ir::Node &Loop);
  void tryBlock(const ir::Node &Try);
  void jump(const ir::Node &Jump);
  ExpressionId store(const ir::Node &Store);
  ExpressionId call(const ir::Node &Call);
  ExpressionId operation(const ir::Node &Each, Use OfOperands);
  ExpressionId value(const ir::Node &Each, Use How = Use::Kept);

  FlowGraph &Into;
  const link::Linker &Link;
  /// Empty where no path leads.
  std::optional<StepId> Here;
  std::map<std::int64_t, Ends> Waiting;
  std::map<std::int64_t, StepId> Labels;
  Ends Returns;
  unsigned Temporaries = 0;
  unsigned Depth = 0;
};

} // namespace

void GraphBuilder::test(const ir::Node &Condition, Ends &True, Ends &False,
                        bool IsOfLoop) {
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  Ends Undecided;
  if (Depth > DeepestNode) {
    Into.IsComplete = false;
  } else if (Condition.is(NodeKind::Not)) {
    test(Condition.operand(0), False, True, IsOfLoop);
  } else if (Condition.is(NodeKind::Convert) &&
             Condition.Ty->is(ir::TypeKind::Bool)) {
    test(Condition.operand(0), True, False, IsOfLoop);
  } else if (Condition.is(NodeKind::And) || Condition.is(NodeKind::Or)) {
    const bool IsAnd = Condition.is(NodeKind::And);
    test(Condition.operand(0), IsAnd ? Undecided : True,
         IsAnd ? False : Undecided, IsOfLoop);
    join(Undecided);
    test(Condition.operand(1), True, False, IsOfLoop);
  } else if (const auto Literal = ir::literalValue(&Condition.unconverted())) {
    leave(*Literal ? True : False);
  } else {
    branch({.Is = Step::Kind::Branch,
            .At = &Condition,
            .Operands = {value(Condition, Use::Accessed)},
            .TestsLoop = IsOfLoop},
           True, False);
  }
}

static bool yieldsScalar(const ir::Node &Each) {
  return Each.Ty->isIntegral() || Each.Ty->is(ir::TypeKind::Real) ||
         Each.Ty->is(ir::TypeKind::Pointer);
}

ExpressionId GraphBuilder::choose(const ir::Node &If) {
  std::array<Ends, 2> Arms;
  Ends Done;
  test(If.operand(0), Arms[0], Arms[1]);
  const ExpressionId Result = yieldsScalar(If) ? temporary() : 0;
  for (auto [Index, Arm] : llvm::enumerate(Arms)) {
    join(Arm);
    const ExpressionId Chosen =
        Index + 1 < If.Operands.size() ? value(If.operand(Index + 1)) : 0;
    if (Result)
      write(If, If.Ty, Result, Chosen);
    leave(Done);
  }
  join(Done);
  return Result ? load(If, Result) : 0;
}

ExpressionId GraphBuilder::logical(const ir::Node &Condition) {
  std::array<Ends, 2> Arms;
  Ends Done;
  test(Condition, Arms[1], Arms[0]);
  const ExpressionId Result = temporary();
  for (unsigned Truth : {1, 0}) {
    join(Arms[Truth]);
    write(Condition, Condition.Ty, Result,
          add({.Is = Expression::Kind::Truth, .Number = Truth}));
    leave(Done);
  }
  join(Done);
  return load(Condition, Result);
}

void GraphBuilder::loop(const ir::Node &Loop) {
  Ends Again;
  Ends Done;
  const StepId Head = join({});
  if (!Loop.TestsLast) {
    test(Loop.operand(0), Again, Done, /*IsOfLoop=*/true);
    join(std::exchange(Again, {}));
  }
  value(Loop.operand(1));
  value(Loop.operand(2));
  if (Loop.TestsLast)
    test(Loop.operand(0), Again, Done, /*IsOfLoop=*/true);
  link(join(Again), Head);
  Here.reset();
  join(Done);
}

void GraphBuilder::tryBlock(const ir::Node &Try) {
  Ends Done;
  for (const ir::Node *Each : Try.Operands) {
    Ends Own;
    Ends Others;
    if (Each != Try.Operands.back()) {
      branch({.Is = Step::Kind::Branch, .At = &Try}, Own, Others);
      join(Own);
    }
    value(*Each);
    leave(Done);
    join(Others);
  }
  Here.reset();
  join(Done);
}

void GraphBuilder::jump(const ir::Node &Jump) {
  if (!Jump.Operands.empty())
    write(Jump, Jump.operand(0).Ty, FlowGraph::ResultAddress,
          value(Jump.operand(0)));
  const StepId Id = addStep({.Is = Step::Kind::Jump, .At = &Jump});
  if (Jump.is(NodeKind::Return))
    Returns.push_back(Id);
  else if (const auto Passed = Labels.find(Jump.label());
           Passed != Labels.end())
    link(Id, Passed->second);
  else
    Waiting[Jump.label()].push_back(Id);
  Here.reset();
}

ExpressionId GraphBuilder::store(const ir::Node &Store) {
  const ExpressionId Address = value(Store.operand(0), Use::Accessed);
  ExpressionId Stored = value(Store.operand(1));
  ExpressionId Old = 0;
  if (Store.is(NodeKind::Update)) {
    Old = load(Store, Address);
    Stored = add({.At = &Store, .Operands = {Old, Stored}});
  }
  write(Store, Store.Ty, Address, Stored);
  return Store.YieldsOld ? Old : Stored;
}

ExpressionId GraphBuilder::operation(const ir::Node &Each, Use OfOperands) {
  Expression Made{.At = &Each};
  for (const ir::Node *Operand : Each.Operands)
    Made.Operands.push_back(value(*Operand, OfOperands));
  return add(std::move(Made));
}

ExpressionId GraphBuilder::call(const ir::Node &Call) {
  if (Call.is(Builtin::ListSize))
    return load(Call, value(Call.operand(0), Use::Accessed));
  if (Call.is(Builtin::Thread))
    return operation(Call, Use::Accessed);
  if (Call.is(Builtin::Pure) || Call.is(Builtin::ParseInput) ||
      Call.is(Builtin::StringLength) || Call.is(Builtin::ListData) ||
      Call.is(Builtin::Pack) || Call.is(Builtin::Read))
    return operation(Call, Use::Lent);

  Step Made{.Is = Step::Kind::Call, .At = &Call};
  for (const ir::Node *Operand : Call.Operands)
    Made.Operands.push_back(value(*Operand, Use::Lent));
  if (Call.is(NodeKind::IndirectCall))
    Made.Operands.erase(Made.Operands.begin());
  const StepId Id = addStep(std::move(Made));

  const mpi::Procedure *Called =
      Call.is(NodeKind::MpiCall) ? mpi::findProcedure(Call.Name) : nullptr;
  if (Call.is(Builtin::Abort) || Call.is(Builtin::Exit) ||
      (Called && Called->Does == mpi::Effect::Abort) ||
      (Call.Callee && Link.effectsOf(Call.Callee).NeverReturns))
    Here.reset();
  return add({.Is = Expression::Kind::Result, .At = &Call, .After = Id});
}

ExpressionId GraphBuilder::value(const ir::Node &Each, Use How) {
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  Into.IsComplete &=
      Depth <= DeepestNode && Into.Expressions.size() <= MostExpressions;
  if (!Into.IsComplete)
    return 0;
  switch (Each.Kind) {
  case NodeKind::Address:
    if (How != Use::Accessed && !Each.Var->IsGlobal)
      (How == Use::Lent ? Into.Lent : Into.Kept).insert(Each.Var);
    return add({.At = &Each});
  case NodeKind::SizeOf:
    return add({.At = &Each});
  case NodeKind::Member:
  case NodeKind::Index:
  case NodeKind::Convert:
    return operation(Each, How);
  case NodeKind::Load:
    return load(Each, value(Each.operand(0), Use::Accessed));
  case NodeKind::Store:
  case NodeKind::Update:
    return store(Each);
  case NodeKind::And:
  case NodeKind::Or:
    return logical(Each);
  case NodeKind::If:
    return choose(Each);
  case NodeKind::Block: {
    ExpressionId Last = 0;
    for (const ir::Node *Statement : Each.Operands)
      Last = value(*Statement, How);
    return Last;
  }
  case NodeKind::Declare:
    write(Each, Each.Var->Ty, add({.At = &Each}), 0);
    return 0;
  case NodeKind::EndOfLife:
    return 0;
  case NodeKind::Loop:
    loop(Each);
    return 0;
  case NodeKind::Try:
    tryBlock(Each);
    return 0;
  case NodeKind::Label:
    Labels[Each.label()] = join(std::exchange(Waiting[Each.label()], {}));
    return 0;
  case NodeKind::Goto:
  case NodeKind::Return:
    jump(Each);
    return 0;
  case NodeKind::Call:
  case NodeKind::IndirectCall:
  case NodeKind::MpiCall:
  case NodeKind::Builtin:
    return call(Each);
  default:
    return operation(Each, Use::Kept);
  }
}

FlowGraph::FlowGraph(const ir::Function &Of, const link::Linker &Link) {
  GraphBuilder(*this, Link).build(*Of.Body);
  findDominators();
  findMeetings();
}

void FlowGraph::findDominators() {
  std::vector<Edge> Edges;
  for (auto [Id, Each] : llvm::enumerate(Steps))
    for (StepId To : Each.Next)
      Edges.emplace_back(Id, To);
  const auto Dominators = immediateDominators(Steps.size(), Edges, Entry);
  for (auto [Id, Each] : llvm::enumerate(Steps)) {
    Each.IsReachable = Dominators[Id].has_value();
    Each.Dominator = Dominators[Id].value_or(Entry);
    IsComplete &= Each.Dominator <= Id;
  }
  for (auto [From, To] : Edges) {
    if (!Steps[From].IsReachable)
      continue;
    Steps[To].Previous.push_back(From);
    if (To > From)
      continue;
    Steps[To].LoopEnd = From;
    // A loop with two entries has no head at which to merge its values.
    IsComplete = IsComplete && dominates(To, From);
  }
}

/// Whether the call may leave the function by an exception of Python's.
static bool mayRaise(const ir::Node &Call, unsigned Depth = 0) {
  return Call.Name == ir::FinalizesAtExit ||
         (Call.Callee && Call.Callee->IsSpecialization && Call.Callee->Body &&
          Depth < DeepestRaise &&
          ir::anyNode(
              *Call.Callee->Body,
              [&](const ir::Node &Each) { return mayRaise(Each, Depth + 1); }));
}

void FlowGraph::findMeetings() {
  std::vector<Edge> Reversed;
  for (auto [Id, Each] : llvm::enumerate(Steps))
    for (StepId From : Each.Previous)
      Reversed.emplace_back(Id, From);
  // An exception skips the rest of the function as a return does.
  for (auto [Id, Each] : llvm::enumerate(Steps))
    if (Each.IsReachable && Each.is(Step::Kind::Call) && mayRaise(*Each.At))
      Reversed.emplace_back(exit(), Id);
  const auto OfReturning = immediateDominators(Steps.size(), Reversed, exit());
  for (auto [Id, Each] : llvm::enumerate(Steps))
    if (Each.IsReachable && Each.Next.empty() && Id != exit())
      Reversed.emplace_back(exit(), Id);
  const auto OfAll = immediateDominators(Steps.size(), Reversed, exit());
  for (auto [Id, Each] : llvm::enumerate(Steps)) {
    Each.MayReturn = OfReturning[Id].has_value();
    if (Id != exit())
      Each.Meeting = Each.MayReturn ? OfReturning[Id] : OfAll[Id];
  }
}

bool FlowGraph::dominates(StepId Earlier, StepId Later) const {
  while (Later > Earlier)
    Later = Steps[Later].Dominator;
  return Later == Earlier;
}

bool FlowGraph::postdominates(StepId Later, StepId Earlier) const {
  std::optional<StepId> Passed = Earlier;
  while (Passed && Passed != Later)
    Passed = Steps[*Passed].Meeting;
  return Passed.has_value();
}

bool FlowGraph::leadsTo(StepId From, StepId To, StepId Avoided) const {
  llvm::SmallSetVector<StepId, 16> Reached;
  Reached.insert(From);
  for (std::size_t Done = 0; Done < Reached.size() && !Reached.contains(To);
       ++Done)
    if (Reached[Done] != Avoided)
      Reached.insert_range(Steps[Reached[Done]].Next);
  return Reached.contains(To);
}

llvm::SmallVector<Guard, 4> FlowGraph::guardsOf(StepId Guarded,
                                                StepId From) const {
  llvm::SmallVector<Guard, 4> Found;
  for (; Guarded > From; Guarded = Steps[Guarded].Dominator) {
    const StepId Above = Steps[Guarded].Dominator;
    const Step &Branch = Steps[Above];
    if (Branch.is(Step::Kind::Branch) && !Branch.Operands.empty() &&
        llvm::is_contained(Branch.Next, Guarded))
      Found.push_back({Above, Branch.Next.front() == Guarded});
  }
  return Found;
}

} // namespace mpitidy::flow
