#include "lib/analysis/Unawaited.h"
#include "lib/ir/Search.h"
#include "lib/mpi/Procedure.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"

namespace mpitidy::analysis {

using ir::Builtin;
using ir::Node;
using ir::NodeKind;

/// The node that names the variable in which an address lies, or through which
/// it is reached; null if there is more than one pointer on the way.
static const Node *holderOf(const Node &Address) {
  const Node *Part = &Address.unconverted();
  while (Part->is(NodeKind::Index))
    Part = &Part->operand(0).unconverted();
  if (Part->is(NodeKind::Load) || Part->is(Builtin::ListData))
    Part = &Part->operand(0).unconverted();
  return Part->is(NodeKind::Address) ? Part : nullptr;
}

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

/// Whether it is the arm that a constant condition leaves out.
static bool isSwitchedOff(const Node &If, const Node &Arm) {
  if (!If.is(NodeKind::If))
    return false;
  const Node &Condition = If.operand(0).unconverted();
  return Condition.is(NodeKind::Integer) &&
         (Condition.number() == 0) == (&Arm == &If.operand(1));
}

namespace {

class Reader {
public:
  void read(const Node &Tree, const Node *OutermostLoop, bool IsDoomed);
  [[nodiscard]] std::vector<UnawaitedStart>
  conclude(const ir::Function &Owner) const;

private:
  struct Story {
    /// The first start that no completion can follow, so far.
    const Node *Start = nullptr;
    /// The outermost loop around the latest completion.
    const Node *CompletedIn = nullptr;
    bool HasEscaped = false;
  };

  void readMpiCall(const Node &Call, const Node *OutermostLoop, bool IsDoomed);
  void explain(const Node &Address) { Explained.insert(holderOf(Address)); }
  void explainTest(const Node &Value);

  llvm::MapVector<const ir::Variable *, Story> Stories;
  /// The uses of variables that hand no request on.
  llvm::DenseSet<const Node *> Explained;
  bool JumpsBack = false;
};

} // namespace

void Reader::readMpiCall(const Node &Call, const Node *OutermostLoop,
                         bool IsDoomed) {
  const mpi::Procedure *Called = mpi::findProcedure(Call.Name);
  if (!Called)
    return;
  for (auto [Formal, Given] : llvm::zip(Called->Parameters, Call.Operands)) {
    const Node *Holder = holderOf(*Given);
    if (Formal.Handle != mpi::HandleKind::Request || !Holder)
      continue;
    Explained.insert(Holder);
    Story &Told = Stories[Holder->Var];
    if (Formal.Use != mpi::Access::Out) {
      Told.Start = nullptr;
      Told.CompletedIn = OutermostLoop;
    } else if (Called->Runs == mpi::Mode::Nonblocking && !Told.Start &&
               !IsDoomed &&
               (!OutermostLoop || Told.CompletedIn != OutermostLoop)) {
      Told.Start = &Call;
    }
  }
}

void Reader::explainTest(const Node &Value) {
  if (const Node &Bare = Value.unconverted();
      Bare.is(NodeKind::Load) && Bare.Ty->is(ir::TypeKind::Pointer))
    explain(Bare);
}

void Reader::read(const Node &Tree, const Node *OutermostLoop, bool IsDoomed) {
  if (Tree.is(NodeKind::Address) && !Explained.contains(&Tree)) {
    Stories[Tree.Var].HasEscaped = true;
  } else if (Tree.is(NodeKind::MpiCall)) {
    readMpiCall(Tree, OutermostLoop, IsDoomed);
  } else if (Tree.is(NodeKind::Store)) {
    const Node &Stored = Tree.operand(1).unconverted();
    if (Tree.Ty->is(ir::TypeKind::Pointer) ? ir::isFreshMemory(Stored)
                                           : Stored.is(NodeKind::MpiConstant))
      explain(Tree.operand(0));
  } else if (ir::isTest(Tree)) {
    explainTest(Tree.operand(0));
  } else if (Tree.is(NodeKind::Builtin) &&
             llvm::is_contained({Builtin::Free, Builtin::ListCreate,
                                 Builtin::ListSize, Builtin::ListResize,
                                 Builtin::ListReserve, Builtin::ListAppend},
                                Tree.Does)) {
    explain(Tree.operand(0));
  }
  // In `kept = requests = malloc(…)`, something else gets the pointer too.
  if (Tree.is(NodeKind::Store) || Tree.is(NodeKind::Call))
    for (const Node *Operand : Tree.Operands)
      if (const Node &Inner = Operand->unconverted();
          Inner.is(NodeKind::Store) && holderOf(Inner.operand(0)))
        Stories[holderOf(Inner.operand(0))->Var].HasEscaped = true;
  JumpsBack |= Tree.JumpedBackTo;
  if (Tree.is(NodeKind::Loop) && !OutermostLoop)
    OutermostLoop = &Tree;
  // Nothing need be completed on the way to an abort.
  IsDoomed |= Tree.is(NodeKind::Block) && fails(Tree);
  for (const Node *Operand : Tree.Operands)
    read(*Operand, OutermostLoop, IsDoomed || isSwitchedOff(Tree, *Operand));
}

std::vector<UnawaitedStart> Reader::conclude(const ir::Function &Owner) const {
  std::vector<UnawaitedStart> All;
  for (const auto &[Var, Told] : Stories)
    if (Told.Start && !Told.HasEscaped && !JumpsBack && !Var->IsGlobal &&
        !Var->Name.empty() && Var->Slot >= Owner.ParameterCount)
      All.push_back({Told.Start, Var});
  return All;
}

std::vector<UnawaitedStart> findUnawaited(const ir::Function &Owner) {
  Reader Text;
  Text.read(*Owner.Body, nullptr, /*IsDoomed=*/false);
  return Text.conclude(Owner);
}

} // namespace mpitidy::analysis
