#include "lib/frontend/python/emission/Pruning.h"

#include "lib/frontend/python/emission/UnreadLists.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace mpitidy::frontend::python {

using ir::Builtin;
using ir::NodeKind;

static bool isAction(const ir::Node &Part) {
  return Part.Ty->is(ir::TypeKind::Opaque);
}

static bool isUnseenCall(const ir::Node &Part) {
  return Part.is(NodeKind::Call) && !Part.Callee;
}

/// Whether computing it touches a buffer, lets one escape, or can fail.
static bool acts(const ir::Node &Computed) {
  switch (Computed.Kind) {
  case NodeKind::Block:
    return true;
  case NodeKind::Load:
    return !Computed.operand(0).is(NodeKind::Address);
  case NodeKind::Unknown:
    if (!Computed.Operands.empty() && Computed.Ty->is(ir::TypeKind::Pointer))
      return true;
    break;
  case NodeKind::Builtin:
    if (Computed.is(Builtin::Sum))
      return true;
    break;
  case NodeKind::Binary:
    if ((Computed.Op == ir::Operator::Divide ||
         Computed.Op == ir::Operator::Remainder) &&
        !Computed.operand(1).is(NodeKind::Integer))
      return true;
    break;
  default:
    break;
  }
  return llvm::any_of(Computed.Operands,
                      [](const ir::Node *Each) { return acts(*Each); });
}

namespace {

class Pruner {
public:
  void prune(const ir::Node &Body) {
    Idle = findIdleAppends(Body);
    do
      mark(Body);
    while (std::exchange(Grew, false));
    sweep(Body);
  }

private:
  void use(const ir::Node &Computed) {
    if (Computed.is(NodeKind::Address))
      Grew |= Read.insert(Computed.Var).second;
    for (const ir::Node *Each : llvm::reverse(Computed.Operands)) {
      if (Computed.is(NodeKind::Block) && Each != Computed.Operands.back())
        mark(*Each);
      else
        use(*Each);
    }
  }

  /// Whether it tests what MPI has answered, such as the size. Even with empty
  /// arms, such a test tells the engine which worlds to try.
  [[nodiscard]] bool testsAnswer(const ir::Node &Test) const {
    return (Test.Var && Answers.contains(Test.Var)) ||
           llvm::any_of(Test.Operands, [&](const ir::Node *Each) {
             return testsAnswer(*Each);
           });
  }

  bool markAll(llvm::ArrayRef<const ir::Node *> Statements) {
    bool Any = false;
    for (const ir::Node *Each : llvm::reverse(Statements))
      Any |= mark(*Each);
    return Any;
  }

  bool isNeeded(const ir::Node &Statement) {
    llvm::ArrayRef<const ir::Node *> Parts = Statement.Operands;
    switch (Statement.Kind) {
    case NodeKind::Block:
      return markAll(Parts);
    case NodeKind::If:
    case NodeKind::Loop: {
      const ir::Node &Test = *Parts[0];
      bool Stays = markAll(Parts.drop_front()) || acts(Test) ||
                   Test.is(NodeKind::Integer) ||
                   (Statement.is(NodeKind::If) && testsAnswer(Test));
      if (Stays)
        use(Test);
      return Stays;
    }
    case NodeKind::Store:
    case NodeKind::Update:
      // Overwriting a handle is how a program loses it.
      if (const ir::Variable *Var = Parts[0]->Var) {
        bool Stays = Read.contains(Var) || Var->Ty->is(ir::TypeKind::Handle) ||
                     acts(*Parts[1]);
        if (Stays)
          use(*Parts[1]);
        return Stays;
      }
      break;
    case NodeKind::Declare:
      Grew |= Answers.insert(Statement.Var).second;
      break;
    case NodeKind::Call:
      if (Statement.Callee && Statement.Callee->Body)
        mark(*Statement.Callee->Body);
      break;
    default:
      break;
    }
    use(Statement);
    return true;
  }

  bool mark(const ir::Node &Statement) {
    if (Idle.contains(&Statement) || !isNeeded(Statement))
      return false;
    Needed.insert(&Statement);
    return true;
  }

  void sweep(const ir::Node &Part) {
    if (Part.is(NodeKind::Block)) {
      llvm::SmallVector<const ir::Node *, 2> Kept;
      for (const ir::Node *Each : Part.Operands) {
        bool IsValue = !isAction(Part) && Each == Part.Operands.back();
        bool Repeats =
            isUnseenCall(*Each) && !Kept.empty() && isUnseenCall(*Kept.back());
        if (IsValue || (Needed.contains(Each) && !Repeats))
          Kept.push_back(Each);
      }
      const_cast<ir::Node &>(Part).Operands = std::move(Kept);
    }
    for (const ir::Node *Each : Part.Operands)
      sweep(*Each);
    if (Part.is(NodeKind::Call) && Part.Callee && Part.Callee->Body)
      sweep(*Part.Callee->Body);
  }

  llvm::DenseSet<const ir::Variable *> Read;
  /// The variables that MPI sets.
  llvm::DenseSet<const ir::Variable *> Answers;
  llvm::DenseSet<const ir::Node *> Needed;
  llvm::DenseSet<const ir::Node *> Idle;
  bool Grew = false;
};

} // namespace

void prune(const ir::Function &Root) {
  if (Root.ReachesMpi)
    Pruner().prune(*Root.Body);
}

} // namespace mpitidy::frontend::python
