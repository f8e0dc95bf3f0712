#include "lib/engine/Survey.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::engine {

using ir::NodeKind;

Survey::Survey(const ir::Module &Unit) : Unit(Unit) {
  for (const ir::Node &Each : Unit.Nodes) {
    if (Each.Callee)
      Called.insert(Each.Callee);
    if (Each.is(NodeKind::MpiCall)) {
      const mpi::Procedure *Found = mpi::findProcedure(Each.Name);
      if (Found && Each.Operands.size() >= Found->Parameters.size()) {
        Procedures[&Each] = Found;
        Places[Found->BaseName].push_back(&Each);
      }
    } else if (Each.is(NodeKind::MpiConstant)) {
      if (const mpi::Constant *Found = mpi::findConstant(Each.Name)) {
        Constants[&Each] = Found;
        Values[{Found->Means, Found->Handle}] = Each.Value;
        if (Found->Handle != mpi::HandleKind::None && Each.Value != 0)
          Handles[Each.Value] = Found;
      }
    }
  }
  for (const ir::Function &Each : Unit.Functions)
    if (Each.Body)
      findLabels(*Each.Body);
}

void Survey::findLabels(const ir::Node &Root) {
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
        Labels.insert({Around, Child->Value});
  }
}

const mpi::Constant *Survey::handleWithValue(std::int64_t Value) const {
  auto Found = Handles.find(Value);
  return Found == Handles.end() ? nullptr : Found->second;
}

std::optional<std::int64_t> Survey::valueOf(mpi::Meaning Means,
                                            mpi::HandleKind Kind) const {
  auto Found = Values.find({Means, Kind});
  return Found == Values.end() ? std::nullopt : std::optional(Found->second);
}

bool Survey::hasNoCounterpart(const ir::Node &Call) const {
  const mpi::Procedure &Mine = *procedure(Call);
  // Reductions agree in their operation and their datatype; others need not.
  auto Differs = [&](const ir::Node &Other, mpi::Role Shared) {
    std::optional<unsigned> Index = Mine.find(Shared);
    if (!Index || !Mine.find(mpi::Role::Op))
      return false;
    const mpi::Constant *A = constant(Call.operand(*Index).unconverted());
    const mpi::Constant *B = constant(Other.operand(*Index).unconverted());
    return A && B && A->Identity != B->Identity;
  };
  return llvm::all_of(Places.at(Mine.BaseName), [&](const ir::Node *Other) {
    return Other->Where == Call.Where || Differs(*Other, mpi::Role::Op) ||
           Differs(*Other, mpi::Role::Datatype);
  });
}

} // namespace mpitidy::engine
