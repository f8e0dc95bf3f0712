#include "lib/link/summary/Wrappers.h"

#include "lib/ir/Search.h"

namespace mpitidy::link {

using ir::NodeKind;
using Kind = Term::Kind;

/// Enough for a wrapper that copies arrays, times its call and checks errors.
constexpr std::uint32_t LongestWrapper = 400;

/// Whether every path through the tree makes the call, once.
static bool alwaysMakes(const ir::Node &Tree, const ir::Node &Call) {
  if (&Tree == &Call)
    return true;
  const bool MaySkip =
      Tree.is(NodeKind::If) || Tree.is(NodeKind::And) || Tree.is(NodeKind::Or);
  for (const ir::Node *Each : Tree.Operands) {
    if (ir::contains(*Each, Call))
      return !Tree.is(NodeKind::Loop) &&
             (!MaySkip || Each == Tree.Operands.front()) &&
             alwaysMakes(*Each, Call);
    if (ir::anyNode(*Each, [](const ir::Node &Part) {
          return Part.is(NodeKind::Return) || Part.is(NodeKind::Goto);
        }))
      return false;
  }
  return false;
}

/// Whether the function's result, if it has one, is the call's error code.
static bool returnsCodeOf(const ir::Function &Owner, const ir::Node &Call) {
  auto Stores = [&](const ir::Variable *Var) {
    return Var && ir::anyNode(*Owner.Body, [&](const ir::Node &Each) {
             return Each.is(NodeKind::Store) && Each.operand(0).Var == Var &&
                    &Each.operand(1).unconverted() == &Call;
           });
  };
  return !ir::anyNode(*Owner.Body, [&](const ir::Node &Each) {
    if (!Each.is(NodeKind::Return) || Each.Operands.empty())
      return false;
    const ir::Node &Result = Each.operand(0).unconverted();
    return Each.operand(0).Ty->is(ir::TypeKind::Bool) ||
           (&Result != &Call &&
            !(Result.is(NodeKind::Load) && Stores(Result.operand(0).Var)));
  });
}

static ir::Model forwarding(const ir::Function &Owner, const ir::Node &Call,
                            ValueTerms &Values, const Terms &Table,
                            const FunctionSummary &Summary) {
  const MpiUse Made(Call);
  ir::Model Found{ir::Model::Kind::Wrapper, Made.Called->Name};
  for (const ir::Node *Each : Made.Arguments) {
    const Term Given = Table[Values.of(*Each)];
    if (!Given.is(Kind::Parameter) ||
        llvm::is_contained(Found.Arguments, Given.Number))
      return {};
    Found.Arguments.push_back(Given.Number);
  }
  const bool WritesMore = ir::anyNode(*Owner.Body, [&](const ir::Node &Each) {
    const bool Writes = Each.is(NodeKind::Store) || Each.is(NodeKind::Update);
    return Writes && !Table.rootOf(Values.of(Each.operand(0))).is(Kind::Local);
  });
  // A call under a condition is taken to handle an error, unless it is given
  // what the caller has passed for MPI to write.
  auto IsCallersMemory = [&](const Argument &Given) {
    return Given.Target && Table.rootOf(Given.Value).is(Kind::Parameter);
  };
  const bool CallsMore =
      llvm::any_of(Values.calls(), [&](const ir::Node *Each) {
        const CallSummary &Other = Summary.Calls[Values.numberOf(*Each)];
        return Each != &Call &&
               (!Other.IsConditional ||
                llvm::any_of(Other.Arguments, IsCallersMemory));
      });
  // The caller may ask for the end of the program in place of the call.
  const bool MayStopInstead =
      any(Summary.Traits & Trait::MayExit) &&
      ir::anyNode(*Owner.Body, [&](const ir::Node &Each) {
        return Each.is(NodeKind::If) &&
               ir::anyNode(Each.operand(0), [&](const ir::Node &Part) {
                 return Part.Var && !Part.Var->IsGlobal &&
                        Part.Var->Slot < Owner.ParameterCount &&
                        Part.Var->Ty->isIntegral() &&
                        !llvm::is_contained(Found.Arguments, Part.Var->Slot);
               });
      });
  if (Summary.NeverReturns || MayStopInstead || WritesMore || CallsMore ||
      Made.Called->IsVariadic || !alwaysMakes(*Owner.Body, Call) ||
      !returnsCodeOf(Owner, Call))
    return {};
  return Found;
}

void recognizeWrapper(const ir::Function &Owner, ValueTerms &Values,
                      const Terms &Table, FunctionSummary &Into) {
  if (Into.Nodes > LongestWrapper || Owner.IsEntry || Owner.HasGaps ||
      Owner.IsOpaqueToCallers || !any(Into.Traits & Trait::CallsMpi))
    return;
  llvm::SmallVector<const ir::Node *, 2> Calls;
  llvm::SmallVector<const ir::Node *, 2> Queries;
  ir::forEachNode(*Owner.Body, [&](const ir::Node &Each) {
    if (const MpiUse Made(Each); Made && !Made.isIncidental())
      (Made.isQuery() ? Queries : Calls).push_back(&Each);
  });
  if (Calls.empty())
    std::swap(Calls, Queries);
  const MpiUse First(*Calls.front());
  auto IsParameter = [](const Term &Each) { return Each.is(Kind::Parameter); };
  // The fields of an object are its methods' business, not their callers'.
  auto TakesData = [&](const mpi::Transfer &Each) {
    return IsParameter(Table[Values.of(*First.Arguments[Each.Buffer])]);
  };
  Into.IsThin = llvm::any_of(First.Called->Transfers, TakesData) &&

                Calls.size() == 1 && alwaysMakes(*Owner.Body, *Calls.front());
  if (Calls.size() == 1 && Queries.empty())
    Into.Forwards = forwarding(Owner, *Calls.front(), Values, Table, Into);
}

} // namespace mpitidy::link
