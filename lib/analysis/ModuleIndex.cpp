#include "lib/analysis/ModuleIndex.h"

#include "lib/analysis/AccessPath.h"
#include "lib/analysis/Polling.h"
#include "lib/ir/Search.h"
#include "lib/link/summary/MpiUse.h"
#include "lib/link/summary/ValueTerms.h"
#include "lib/mpi/Target.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::analysis {

using ir::NodeKind;

ModuleIndex::ModuleIndex(link::Linker &Link) : Link(Link) { catchUp(); }

bool ModuleIndex::load(const ir::Function &Callee) {
  if (Callee.Body)
    return true;
  const bool HasBody = Link.load(Callee);
  catchUp();
  return HasBody;
}

void ModuleIndex::catchUp() {
  if (std::exchange(ConstantsDone, Link.constants().size()) != ConstantsDone)
    for (auto [Identity, Value] : Link.constants())
      indexConstant(mpi::onTarget(link::constantWith(Identity), unit()), Value);
  for (; NodesDone < unit().NodeArena.size(); ++NodesDone) {
    const ir::Node &Each = unit().NodeArena[NodesDone];
    if (Each.is(NodeKind::MpiCall))
      indexMpiCall(Each);
    else if (Each.is(NodeKind::MpiConstant))
      if (const mpi::Constant *Named = mpi::findConstant(Each.Name))
        indexConstant(*(Constants[&Each] = &mpi::onTarget(*Named, unit())),
                      Each.number());
  }
  for (; FunctionsDone < Link.loaded().size(); ++FunctionsDone) {
    findLabels(*Link.loaded()[FunctionsDone]->Body);
    Commands.add(*Link.loaded()[FunctionsDone]);
  }
}

void ModuleIndex::indexMpiCall(const ir::Node &Call) {
  const mpi::Procedure *Found = mpi::findProcedure(Call.Name);
  if (!Found || Call.Operands.size() < Found->Parameters.size())
    return;
  Procedures[&Call] = Found;
  if (Found->IsCollective)
    Collectives[Call.Owner].push_back(&Call);
}

void ModuleIndex::indexConstant(const mpi::Constant &Named,
                                std::int64_t Value) {
  Values[{Named.Means, Named.Handle}] = Value;
  if (Named.Handle != mpi::HandleKind::None && Value != 0)
    Handles[Value] = &Named;
}

bool ModuleIndex::hasSayInMpi(const ir::Function &Caller) const {
  return Caller.IsEntry ||
         Link.effectsOf(&Caller).has(link::Trait::Communicates) ||
         ir::anyNode(*Caller.Body, [&](const ir::Node &Each) {
           return Each.is(NodeKind::MpiCall) ||
                  Each.Ty->is(ir::TypeKind::Handle) ||
                  Each.is(NodeKind::MpiConstant) ||
                  (Each.Callee && (Each.Callee->IsSpecialization ||
                                   Link.effectsOf(Each.Callee)
                                       .has(link::Trait::Communicates)));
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
    if (Called)
      Found.Communicates |= link::MpiUse(Next).communicates();
    else if (Next.Callee && Next.Callee->ReachesMpi)
      Found.Communicates |= Link.effectsOf(Next.Callee).mayCommunicate() &&
                            !Link.effectsOf(Next.Callee).NeverReturns;
    Found.CallsCollective |=
        Called
            ? Called->IsCollective
            : Next.Callee &&
                  Link.effectsOf(Next.Callee).has(link::Trait::CallsCollective);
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

bool ModuleIndex::mayPair(const ir::Node &Call, const ir::Node &Other) {
  return Other.Where != Call.Where &&
         link::keyOf(Call).mayPairWith(link::keyOf(Other));
}

bool ModuleIndex::hasOtherHalf(const ir::Function &Inside, const ir::Node &Call,
                               std::int64_t Rank) const {
  return Link.View.hasOtherHalf(*Link.definitionOf(Inside), link::keyOf(Call),
                                Rank);
}

bool ModuleIndex::mayBeForSomeRanks(const ir::Node &Call) const {
  return Link.View.mayBeForSomeRanks(*Link.definitionOf(*Call.Owner),
                                     link::keyOf(Call));
}

bool ModuleIndex::hasTwin(const ir::Node &Call) const {
  return llvm::any_of(
      Collectives.lookup(Call.Owner),
      [&](const ir::Node *Other) { return mayPair(Call, *Other); });
}

const std::optional<link::Effects> &
ModuleIndex::startupEffects(const ir::Function &Entry) {
  auto [Known, IsNew] = Startups.try_emplace(Entry.Unit);
  if (IsNew)
    Known->second = Link.View.startupEffects(Entry.Unit);
  return Known->second;
}

bool ModuleIndex::hasCallers(const ir::Function &Callee) const {
  return Link.isUsedInOwnUnit(Callee);
}

} // namespace mpitidy::analysis
