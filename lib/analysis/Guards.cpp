#include "lib/analysis/Guards.h"

#include "lib/analysis/AccessPath.h"
#include "lib/ir/Search.h"
#include "lib/link/summary/Endings.h"
#include "lib/mpi/Procedure.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::analysis {

using ir::NodeKind;
using ir::Operator;
using mpi::Role;
using Nodes = llvm::SmallVector<const ir::Node *, 16>;

/// The node and then those around it, up to its function's body.
static Nodes ancestorsOf(const ir::Node &Inner) {
  if (!Inner.Owner || !Inner.Owner->Body)
    return {};
  // Each entry is a node on the way down, and its next operand.
  llvm::SmallVector<std::pair<const ir::Node *, unsigned>, 16> Path{
      {Inner.Owner->Body, 0}};
  while (!Path.empty() && Path.back().first != &Inner) {
    auto &[Parent, Next] = Path.back();
    if (Next == Parent->Operands.size())
      Path.pop_back();
    else
      Path.push_back({Parent->Operands[Next++], 0});
  }
  return Nodes(llvm::make_first_range(llvm::reverse(Path)));
}

namespace {

/// A part of a condition that is no logical operator, and its value.
struct Guard {
  const ir::Node *Test = nullptr;
  bool Holds = true;

  [[nodiscard]] bool isEquality() const {
    return Test->is(NodeKind::Binary) &&
           Test->Op == (Holds ? Operator::Equal : Operator::NotEqual);
  }
};

} // namespace

static void addGuards(const ir::Node &Condition, bool Holds,
                      llvm::SmallVectorImpl<Guard> &All) {
  const ir::Node &Test = Condition.unconverted();
  if (Test.is(NodeKind::Not) || Test.is(NodeKind::And) || Test.is(NodeKind::Or))
    for (const ir::Node *Part : Test.Operands)
      addGuards(*Part, Holds != Test.is(NodeKind::Not), All);
  else
    All.push_back({&Test, Holds});
}

/// Whether the statement may jump to a label of the loop, as `continue` does.
static bool skipsIteration(const ir::Node &Statement, const ir::Node &Loop) {
  return ir::anyNode(Statement, [&](const ir::Node &Jump) {
    return Jump.is(NodeKind::Goto) &&
           ir::anyNode(Loop, [&](const ir::Node &Each) {
             return Each.is(NodeKind::Label) && Each.label() == Jump.label();
           });
  });
}

/// Adds the guards that `Outer` puts on its operand `Inner`. `Loop` may be
/// null.
static void addGuards(const ir::Node &Outer, const ir::Node &Inner,
                      const ir::Node *Loop, llvm::SmallVectorImpl<Guard> &All) {
  if (Outer.is(NodeKind::If) && &Inner != &Outer.operand(0))
    addGuards(Outer.operand(0), &Inner == &Outer.operand(1), All);
  if (!Outer.is(NodeKind::Block) || !Loop)
    return;
  for (const ir::Node *Earlier : Outer.Operands) {
    if (Earlier == &Inner)
      return;
    ir::forEachNode(*Earlier, [&](const ir::Node &Each) {
      if (Each.is(NodeKind::If) && skipsIteration(Each, *Loop))
        addGuards(Each.operand(0), !skipsIteration(Each.operand(1), *Loop),
                  All);
    });
  }
}

/// Whether it compares a value with a bound that is not a literal.
static bool isBound(const Guard &Each) {
  return Each.Test->is(NodeKind::Binary) && Each.Test->Op >= Operator::Less &&
         llvm::none_of(Each.Test->Operands, [](const ir::Node *Side) {
           return Side->unconverted().is(NodeKind::Integer);
         });
}

bool isInLoop(llvm::ArrayRef<const ir::Node *> Calls) {
  return llvm::any_of(Calls, [](const ir::Node *Call) {
    return !Call->Owner ||
           ir::anyNode(*Call->Owner->Body, [&](const ir::Node &Each) {
             return Each.JumpedBackTo ||
                    (link::isRepeating(Each) && ir::contains(Each, *Call));
           });
  });
}

bool mayRunOnce(llvm::ArrayRef<const ir::Node *> Calls) {
  llvm::SmallVector<Guard> All;
  for (const ir::Node *Call : Calls) {
    const Nodes Path = ancestorsOf(*Call);
    const auto *Loop = llvm::find_if(
        Path, [](const ir::Node *Each) { return Each->is(NodeKind::Loop); });
    const bool HasLoop = Loop != Path.end();
    for (auto [Inner, Outer] : llvm::zip(llvm::make_range(Path.begin(), Loop),
                                         llvm::drop_begin(Path)))
      addGuards(*Outer, *Inner, HasLoop ? *Loop : nullptr, All);
    if (!HasLoop)
      continue;
    auto IsChanged = [&](const ir::Node *Side) {
      const ir::Variable *Var = variableReadBy(*Side);
      return Var && ir::anyNode((*Loop)->operand(1), [&](const ir::Node &Each) {
               return variableWrittenBy(Each) == Var &&
                      Each.operand(1).unconverted().is(NodeKind::Integer);
             });
    };
    // Two bounds search for the interval that holds a value.
    return llvm::count_if(All, isBound) > 1 ||
           llvm::any_of(All, [&](const Guard &Each) {
             return Each.isEquality() || IsChanged(Each.Test) ||
                    llvm::any_of(Each.Test->Operands, IsChanged) ||
                    (Each.Test->is(NodeKind::Load) && !Each.Holds) ||
                    Each.Test->is(NodeKind::Call);
           });
  }
  return true;
}

/// The argument of an MPI call, or null.
static const ir::Node *argumentOf(const ir::Node &Call, Role Wanted) {
  const mpi::Procedure *Called =
      Call.is(NodeKind::MpiCall) ? mpi::findProcedure(Call.Name) : nullptr;
  const std::optional<unsigned> Index =
      Called ? Called->find(Wanted) : std::nullopt;
  return Index && *Index < Call.Operands.size() ? Call.Operands[*Index]
                                                : nullptr;
}

/// Whether the path leads through a test that some value equals `Rank`.
static bool isMadeBy(const Nodes &Path, const ir::Node *Rank) {
  llvm::SmallVector<Guard> All;
  for (auto [Inner, Outer] : llvm::zip(Path, llvm::drop_begin(Path)))
    addGuards(*Outer, *Inner, nullptr, All);
  return Rank && llvm::any_of(All, [&](const Guard &Each) {
           return Each.isEquality() &&
                  llvm::any_of(Each.Test->Operands, [&](const ir::Node *Side) {
                    return ir::isSameTree(*Side, *Rank);
                  });
         });
}

bool areSiblings(const ir::Node &Send, const ir::Node &Receive) {
  if (Send.Owner != Receive.Owner ||
      ir::anyNode(*Send.Owner->Body, [&](const ir::Node &Each) {
        return &Each != &Send && &Each != &Receive &&
               (argumentOf(Each, Role::SendTag) ||
                argumentOf(Each, Role::ReceiveTag));
      }))
    return false;
  const Nodes ToSend = ancestorsOf(Send);
  const Nodes ToReceive = ancestorsOf(Receive);
  const auto *Common = llvm::find_if(ToSend, [&](const ir::Node *Each) {
    return llvm::is_contained(ToReceive, Each);
  });
  if (Common == ToSend.end())
    return false;
  const bool SenderIsNamed =
      isMadeBy(ToSend, argumentOf(Receive, Role::Source));
  const bool ReceiverIsNamed =
      isMadeBy(ToReceive, argumentOf(Send, Role::Destination));
  return (*Common)->is(NodeKind::If) ? SenderIsNamed || ReceiverIsNamed
                                     : SenderIsNamed && ReceiverIsNamed;
}

} // namespace mpitidy::analysis
