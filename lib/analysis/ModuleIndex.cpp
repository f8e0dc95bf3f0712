#include "lib/analysis/ModuleIndex.h"

#include "lib/analysis/AccessPath.h"
#include "lib/analysis/Polling.h"
#include "lib/ir/CallGraph.h"
#include "lib/ir/Search.h"
#include "lib/mpi/Target.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::analysis {

using ir::NodeKind;

ModuleIndex::ModuleIndex(const ir::Module &Unit) : Commands(Unit), Unit(Unit) {
  for (const ir::Node &Each : Unit.nodes()) {
    if (Each.is(NodeKind::MpiCall))
      indexMpiCall(Each);
    else if (Each.is(NodeKind::MpiConstant))
      indexConstant(Each);
  }
  for (const ir::Function &Each : Unit.Functions)
    if (Each.Body)
      findLabels(*Each.Body);
  followCalls();
}

void ModuleIndex::indexMpiCall(const ir::Node &Call) {
  const mpi::Procedure *Found = mpi::findProcedure(Call.Name);
  if (!Found || Call.Operands.size() < Found->Parameters.size())
    return;
  Procedures[&Call] = Found;
  Effects.insert(Found->Does);
  CallsByProcedure[Found->BaseName].push_back(&Call);
}

void ModuleIndex::indexConstant(const ir::Node &Use) {
  const mpi::Constant *Named = mpi::findConstant(Use.Name);
  if (!Named)
    return;
  const mpi::Constant &Found = mpi::onTarget(*Named, Unit);
  Constants[&Use] = &Found;
  Values[{Found.Means, Found.Handle}] = Use.number();
  if (Found.Handle != mpi::HandleKind::None && Use.number() != 0)
    Handles[Use.number()] = &Found;
}

static bool isOutOfView(const ir::Function *Callee) {
  return !Callee || (!Callee->Body && !Callee->IsInert);
}

void ModuleIndex::followCalls() {
  ir::CallGraph<ir::Function> Graph;
  // Destructors, and functions whose address is taken, may run at exit.
  llvm::DenseSet<const ir::Function *> MayRunAtExit;
  for (const ir::Node &Each : Unit.nodes()) {
    if (!Each.Callee)
      continue;
    Referenced.insert(Each.Callee);
    if (Each.is(NodeKind::FunctionAddress) || Each.Implicit)
      MayRunAtExit.insert(Each.Callee);
    if (Each.Owner)
      Graph.addCall(Each.Owner, Each.Callee);
  }
  auto Reaching = [&](llvm::function_ref<bool(const ir::Node &)> IsWanted) {
    llvm::SmallVector<const ir::Function *> Owners;
    for (const ir::Node &Each : Unit.nodes())
      if (Each.Owner && IsWanted(Each))
        Owners.push_back(Each.Owner);
    return Graph.withCallers(Owners);
  };
  auto ReachingMpi =
      [&](llvm::function_ref<bool(const mpi::Procedure &)> IsWanted) {
        return Reaching([&](const ir::Node &Each) {
          return Each.is(NodeKind::MpiCall) && procedure(Each) &&
                 IsWanted(*procedure(Each));
        });
      };

  Communicating = Reaching([](const ir::Node &Each) {
    return Each.is(NodeKind::MpiCall) || Each.is(NodeKind::IndirectCall) ||
           (Each.is(NodeKind::Call) && isOutOfView(Each.Callee));
  });
  for (const ir::Function &Each : Unit.Functions)
    if (isOutOfView(&Each))
      Communicating.insert(&Each);
  Collective = ReachingMpi(
      [](const mpi::Procedure &Called) { return Called.IsCollective; });
  auto Finalizing = ReachingMpi([](const mpi::Procedure &Called) {
    return Called.Does == mpi::Effect::Finalize;
  });
  MayFinalizeAtExit = llvm::any_of(Finalizing, [&](const ir::Function *Each) {
    return !Each->IsEntry &&
           (!hasCallers(*Each) || MayRunAtExit.contains(Each));
  });
}

ModuleIndex::LoopEffects ModuleIndex::effectsOf(const ir::Node &Loop) {
  auto [Known, IsNew] = Loops.try_emplace(&Loop);
  LoopEffects &Found = Known->second;
  for (llvm::SmallVector<const ir::Node *, 32> Work(IsNew, &Loop);
       !Work.empty();) {
    const ir::Node &Next = *Work.pop_back_val();
    const mpi::Procedure *Called =
        Next.is(NodeKind::MpiCall) ? procedure(Next) : nullptr;
    Found.CallsMpi |= Called || (Next.Callee && Next.Callee->ReachesMpi);
    Found.CallsCollective |=
        Called ? Called->IsCollective : Collective.contains(Next.Callee);
    Work.append(Next.Operands);
  }
  if (IsNew && Found.CallsMpi)
    Found.Poll = findPoll(*this, Loop);
  return Found;
}

llvm::ArrayRef<const ir::Variable *>
ModuleIndex::countersOf(const ir::Node &Loop) {
  auto [Known, IsNew] = Counters.try_emplace(&Loop);
  if (IsNew)
    ir::forEachNode(Loop, [&](const ir::Node &Each) {
      if (const ir::Variable *Var = variableWrittenBy(Each);
          Var && !Var->IsGlobal && Each.Ty->is(ir::TypeKind::Integer))
        Known->second.insert(Var);
    });
  return Known->second.getArrayRef();
}

void ModuleIndex::findLabels(const ir::Node &Root) {
  // Each entry is a node on the way down, and its next operand.
  llvm::SmallVector<std::pair<const ir::Node *, unsigned>, 32> Path{{&Root, 0}};
  while (!Path.empty()) {
    auto &[Parent, Next] = Path.back();
    if (Next == Parent->Operands.size()) {
      Path.pop_back();
      continue;
    }
    const ir::Node *Child = Parent->Operands[Next++];
    Path.emplace_back(Child, 0);
    if (Child->is(NodeKind::Label))
      for (const ir::Node *Around : llvm::make_first_range(Path))
        Labels.insert({Around, Child->label()});
  }
}

const mpi::Constant *ModuleIndex::handleWithValue(std::int64_t Value) const {
  auto Found = Handles.find(Value);
  return Found == Handles.end() ? nullptr : Found->second;
}

std::optional<std::int64_t> ModuleIndex::valueOf(mpi::Meaning Means,
                                                 mpi::HandleKind Kind) const {
  auto Found = Values.find({Means, Kind});
  return Found == Values.end() ? std::nullopt : std::optional(Found->second);
}

bool ModuleIndex::mayPair(const ir::Node &Call, const ir::Node &Other) const {
  const mpi::Procedure &Mine = *procedure(Call);
  // Reductions agree in their operation and their datatype; others need not.
  auto Differs = [&](mpi::Role Shared) {
    std::optional<unsigned> Index = Mine.find(Shared);
    if (!Index || !Mine.find(mpi::Role::Op))
      return false;
    const mpi::Constant *A = constant(Call.operand(*Index).unconverted());
    const mpi::Constant *B = constant(Other.operand(*Index).unconverted());
    return A && B && A->Identity != B->Identity;
  };
  return Other.Where != Call.Where && !Differs(mpi::Role::Op) &&
         !Differs(mpi::Role::Datatype);
}

bool ModuleIndex::hasNoCounterpart(const ir::Node &Call) const {
  return llvm::none_of(
      CallsByProcedure.at(procedure(Call)->BaseName),
      [&](const ir::Node *Other) { return mayPair(Call, *Other); });
}

bool ModuleIndex::hasNoCounterpartElsewhere(const ir::Node &Call) const {
  return llvm::none_of(CallsByProcedure.at(procedure(Call)->BaseName),
                       [&](const ir::Node *Other) {
                         return Other->Owner != Call.Owner &&
                                mayPair(Call, *Other);
                       });
}

} // namespace mpitidy::analysis
