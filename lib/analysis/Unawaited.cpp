#include "lib/analysis/Unawaited.h"

#include "lib/analysis/AccessPath.h"
#include "lib/ir/Search.h"
#include "lib/mpi/Procedure.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"

namespace mpitidy::analysis {

using ir::Builtin;
using ir::Node;
using ir::NodeKind;

/// For `&r`, `&r[i]`, `&p[i]` and `&list[i]`, returns the node that names the
/// variable. Returns null if a member or a second pointer is on the way.
static const Node *holderOf(const Node &Address) {
  using Kind = AccessPath::Step::Kind;
  AccessPath Path(Address);
  llvm::ArrayRef<AccessPath::Step> Steps = Path.steps();
  if (!Steps.empty() &&
      (Steps.front().is(Kind::Load) || Steps.front().is(Kind::ListData)))
    Steps = Steps.drop_front();
  bool AreSubscripts = llvm::all_of(Steps, [](const AccessPath::Step &Each) {
    return Each.is(Kind::Subscript);
  });
  return Path.variable() && AreSubscripts ? &Path.base() : nullptr;
}

/// Whether the statement certainly ends the program as a failure.
static bool fails(const Node &Statement, unsigned CallsLeft = 2) {
  if (Statement.is(NodeKind::Call))
    return CallsLeft > 0 && Statement.Callee && Statement.Callee->Body &&
           fails(*Statement.Callee->Body, CallsLeft - 1);
  if (Statement.is(NodeKind::Try))
    return fails(Statement.operand(0), CallsLeft);
  const mpi::Procedure *Called = Statement.is(NodeKind::MpiCall)
                                     ? mpi::findProcedure(Statement.Name)
                                     : nullptr;
  if (Statement.is(Builtin::Exit)) {
    const Node &Code = Statement.operand(0).unconverted();
    return !Code.is(NodeKind::Integer) || Code.number() != 0;
  }
  return Called ? Called->Does == mpi::Effect::Abort
                : Statement.is(Builtin::Abort) ||
                      (Statement.is(NodeKind::Block) &&
                       llvm::any_of(Statement.Operands, [&](const Node *Each) {
                         return fails(*Each, CallsLeft);
                       }));
}

/// Whether `If` has a constant condition that never selects `Arm`.
static bool isSwitchedOff(const Node &If, const Node &Arm) {
  if (!If.is(NodeKind::If))
    return false;
  const Node &Condition = If.operand(0).unconverted();
  return Condition.is(NodeKind::Integer) &&
         (Condition.number() == 0) == (&Arm == &If.operand(1));
}

namespace {

/// Visits a body in the order of its text, and records what happens to each
/// variable that may hold requests.
class RequestScanner {
public:
  void scan(const Node &Tree, const Node *OutermostLoop, bool IsExempt);
  [[nodiscard]] std::vector<UnawaitedStart>
  results(const ir::Function &Owner) const;

private:
  struct HolderState {
    /// The first start that no completion can follow, so far.
    const Node *Start = nullptr;
    /// The outermost loop around the latest completion.
    const Node *CompletedIn = nullptr;
    bool HasEscaped = false;
  };

  void scanMpiCall(const Node &Call, const Node *OutermostLoop, bool IsExempt);
  void allow(const Node &Address) { Harmless.insert(holderOf(Address)); }
  void allowTest(const Node &Value);

  llvm::MapVector<const ir::Variable *, HolderState> Holders;
  /// The uses of variables through which no request can escape.
  llvm::DenseSet<const Node *> Harmless;
  bool JumpsBack = false;
};

} // namespace

void RequestScanner::scanMpiCall(const Node &Call, const Node *OutermostLoop,
                                 bool IsExempt) {
  const mpi::Procedure *Called = mpi::findProcedure(Call.Name);
  if (!Called)
    return;
  for (auto [Formal, Given] : llvm::zip(Called->Parameters, Call.Operands)) {
    const Node *Holder = holderOf(*Given);
    if (Formal.Handle != mpi::HandleKind::Request || !Holder)
      continue;
    Harmless.insert(Holder);
    HolderState &State = Holders[Holder->Var];
    if (Formal.Use != mpi::Access::Out) {
      State.Start = nullptr;
      State.CompletedIn = OutermostLoop;
    } else if (Called->Runs == mpi::Mode::Nonblocking && !State.Start &&
               !IsExempt &&
               (!OutermostLoop || State.CompletedIn != OutermostLoop)) {
      State.Start = &Call;
    }
  }
}

void RequestScanner::allowTest(const Node &Value) {
  if (const Node &Bare = Value.unconverted();
      Bare.is(NodeKind::Load) && Bare.Ty->is(ir::TypeKind::Pointer))
    allow(Bare);
}

void RequestScanner::scan(const Node &Tree, const Node *OutermostLoop,
                          bool IsExempt) {
  if (Tree.is(NodeKind::Address) && !Harmless.contains(&Tree)) {
    Holders[Tree.Var].HasEscaped = true;
  } else if (Tree.is(NodeKind::MpiCall)) {
    scanMpiCall(Tree, OutermostLoop, IsExempt);
  } else if (Tree.is(NodeKind::Store)) {
    const Node &Stored = Tree.operand(1).unconverted();
    if (Tree.Ty->is(ir::TypeKind::Pointer) ? ir::isFreshMemory(Stored)
                                           : Stored.is(NodeKind::MpiConstant))
      allow(Tree.operand(0));
  } else if (ir::isTest(Tree)) {
    allowTest(Tree.operand(0));
  } else if (Tree.is(NodeKind::Builtin) &&
             llvm::is_contained({Builtin::Free, Builtin::ListCreate,
                                 Builtin::ListSize, Builtin::ListResize,
                                 Builtin::ListReserve, Builtin::ListAppend},
                                Tree.Does)) {
    allow(Tree.operand(0));
  }
  // In `kept = requests = malloc(…)`, something else gets the pointer too.
  if (Tree.is(NodeKind::Store) || Tree.is(NodeKind::Call))
    for (const Node *Operand : Tree.Operands)
      if (const Node &Inner = Operand->unconverted();
          Inner.is(NodeKind::Store) && holderOf(Inner.operand(0)))
        Holders[holderOf(Inner.operand(0))->Var].HasEscaped = true;
  JumpsBack |= Tree.JumpedBackTo;
  if (Tree.is(NodeKind::Loop) && !OutermostLoop)
    OutermostLoop = &Tree;
  // A request that is started on the way to an abort need not be completed.
  IsExempt |= Tree.is(NodeKind::Block) && fails(Tree);
  for (const Node *Operand : Tree.Operands)
    scan(*Operand, OutermostLoop, IsExempt || isSwitchedOff(Tree, *Operand));
}

std::vector<UnawaitedStart>
RequestScanner::results(const ir::Function &Owner) const {
  std::vector<UnawaitedStart> All;
  for (const auto &[Var, State] : Holders)
    if (State.Start && !State.HasEscaped && !JumpsBack && !Var->IsGlobal &&
        !Var->Name.empty() && Var->Slot >= Owner.ParameterCount)
      All.push_back({State.Start, Var});
  return All;
}

std::vector<UnawaitedStart> findUnawaited(const ir::Function &Owner) {
  RequestScanner Scanner;
  Scanner.scan(*Owner.Body, nullptr, /*IsExempt=*/false);
  return Scanner.results(Owner);
}

} // namespace mpitidy::analysis
