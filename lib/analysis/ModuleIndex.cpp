#include "lib/analysis/ModuleIndex.h"

#include "lib/analysis/Polling.h"
#include "lib/ir/Search.h"
#include "lib/mpi/Target.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::analysis {

using ir::NodeKind;

ModuleIndex::ModuleIndex(const ir::Module &Unit) : Commands(Unit), Unit(Unit) {
  for (const ir::Node &Each : Unit.Nodes) {
    if (Each.is(NodeKind::Call) || Each.is(NodeKind::IndirectCall) ||
        Each.is(NodeKind::MpiCall))
      Calls.push_back(&Each);
    if (Each.Callee)
      Uses[Each.Callee].push_back(&Each);
    if (Each.is(NodeKind::MpiCall)) {
      const mpi::Procedure *Found = mpi::findProcedure(Each.Name);
      if (Found && Each.Operands.size() >= Found->Parameters.size()) {
        Procedures[&Each] = Found;
        Effects.insert(Found->Does);
        Places[Found->BaseName].push_back(&Each);
      }
    } else if (Each.is(NodeKind::MpiConstant)) {
      if (const mpi::Constant *Found = mpi::findConstant(Each.Name)) {
        Found = &mpi::onTarget(*Found, Unit);
        Constants[&Each] = Found;
        Values[{Found->Means, Found->Handle}] = Each.number();
        if (Found->Handle != mpi::HandleKind::None && Each.number() != 0)
          Handles[Each.number()] = Found;
      }
    }
  }
  for (const ir::Function &Each : Unit.Functions)
    if (Each.Body)
      findLabels(*Each.Body);

  auto IsUnseen = [](const ir::Function *Callee) {
    return !Callee || (!Callee->Body && !Callee->IsInert);
  };
  Communicating = withCallers([&](const ir::Node &Each) {
    return Each.is(NodeKind::MpiCall) || Each.is(NodeKind::IndirectCall) ||
           (Each.is(NodeKind::Call) && IsUnseen(Each.Callee));
  });
  for (const ir::Function &Each : Unit.Functions)
    if (IsUnseen(&Each))
      Communicating.insert(&Each);
  Collective = withCallers([&](const ir::Node &Each) {
    return procedure(Each) && procedure(Each)->IsCollective;
  });
  for (const ir::Function *Each : withCallers([&](const ir::Node &Call) {
         return procedure(Call) &&
                procedure(Call)->Does == mpi::Effect::Finalize;
       }))
    FinalizesAside |=
        !Each->IsEntry && (!hasCallers(*Each) ||
                           llvm::any_of(Uses.at(Each), [](const ir::Node *Use) {
                             return Use->is(NodeKind::FunctionAddress) ||
                                    Use->Implicit;
                           }));
}

/// The functions that hold such a call, and all that call those.
llvm::DenseSet<const ir::Function *> ModuleIndex::withCallers(
    llvm::function_ref<bool(const ir::Node &)> IsWanted) const {
  llvm::DenseSet<const ir::Function *> Found;
  llvm::SmallVector<const ir::Node *> Work;
  for (const ir::Node *Each : Calls)
    if (IsWanted(*Each))
      Work.push_back(Each);
  while (!Work.empty())
    if (const ir::Function *Owner = Work.pop_back_val()->Owner;
        Owner && Found.insert(Owner).second)
      Work.append(Uses.lookup(Owner));
  return Found;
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
      if ((Each.is(NodeKind::Store) || Each.is(NodeKind::Update)) &&
          Each.Ty->is(ir::TypeKind::Integer) &&
          Each.operand(0).is(NodeKind::Address) &&
          !Each.operand(0).Var->IsGlobal)
        Known->second.insert(Each.operand(0).Var);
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
      Places.at(procedure(Call)->BaseName),
      [&](const ir::Node *Other) { return mayPair(Call, *Other); });
}

bool ModuleIndex::hasNoCounterpartElsewhere(const ir::Node &Call) const {
  return llvm::none_of(
      Places.at(procedure(Call)->BaseName), [&](const ir::Node *Other) {
        return Other->Owner != Call.Owner && mayPair(Call, *Other);
      });
}

} // namespace mpitidy::analysis
