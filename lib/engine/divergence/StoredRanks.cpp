#include "lib/engine/divergence/StoredRanks.h"

#include "lib/analysis/AccessPath.h"
#include "lib/ir/Search.h"

namespace mpitidy::engine {

using ir::NodeKind;

constexpr llvm::StringLiteral World = "MPI_COMM_WORLD";

/// `m_myRank`, `g_my_rank` and `my_rank_` are all `myrank`.
static std::string normalized(llvm::StringRef Name) {
  if (!Name.consume_front("m_"))
    Name.consume_front("g_");
  std::string Letters = Name.lower();
  std::erase(Letters, '_');
  return Letters;
}

/// Whether the name could mean nothing but the rank of the process.
static bool namesProcess(llvm::StringRef Name) {
  return llvm::is_contained({"mpirank", "mympirank", "worldrank", "myworldrank",
                             "rankworld", "mype", "myproc"},
                            normalized(Name));
}

/// A member that is just `rank` is often an owner's or a tensor's. `me` and
/// `my_id` are left out, since even a global of that name is often a thread's.
static bool namesRank(llvm::StringRef Name, bool IsMember) {
  return normalized(Name) == "myrank" ||
         (!IsMember && normalized(Name) == "rank");
}

StoredRanks::Holder StoredRanks::holderAt(const ir::Node &Address) {
  // An access through a cast may be to a value of another type.
  if (Address.is(NodeKind::Convert))
    return {};
  analysis::AccessPath Path(Address);
  if (const ir::Node *Member = Path.wholeMember())
    if (const ir::Type *Record = Member->operand(0).Ty->Element)
      return {&Record->canonical(), Member->Name};
  if (const ir::Variable *Var = Path.wholeVariable(); Var && Var->IsGlobal)
    return {nullptr, Var->Name};
  return {};
}

/// Returns an empty holder for a local, since that may be another communicator
/// in each function.
StoredRanks::Holder
StoredRanks::communicatorOf(const ir::Node &Argument) const {
  const ir::Node &Bare = Argument.unconverted();
  if (const mpi::Constant *Named = Unit.constant(Bare))
    return {nullptr, Named->Means == mpi::Meaning::CommWorld ? World : ""};
  return Bare.is(NodeKind::Load) ? holderAt(Bare.operand(0)) : Holder();
}

void StoredRanks::noteOutputs(const ir::Node &Site,
                              const mpi::Procedure &Called) {
  for (auto [Formal, Given] : llvm::zip(Called.Parameters, Site.Operands)) {
    const ir::Node &Address = Given->unconverted();
    if (Formal.Use == mpi::Access::In)
      continue;
    Writes[holderAt(Address)].push_back(&Site);
    if (Formal.Is == mpi::Role::Buffer && Address.Ty->Element)
      Writes[{&Address.Ty->Element->canonical(), ""}].push_back(&Site);
  }
}

/// Whether the callee is in view, and does nothing with the parameter but read
/// what it points to.
static bool onlyReadsThrough(const ir::Function *Callee, unsigned Index) {
  if (!Callee || !Callee->Body || Index >= Callee->ParameterCount)
    return false;
  const ir::Variable *Parameter = Callee->Locals[Index];
  unsigned Uses = 0;
  unsigned Reads = 0;
  ir::forEachNode(*Callee->Body, [&](const ir::Node &Each) {
    Uses += Each.is(NodeKind::Address) && Each.Var == Parameter;
    Reads += Each.is(NodeKind::Load) &&
             analysis::variableReadBy(Each.operand(0)) == Parameter;
  });
  return Uses == Reads;
}

void StoredRanks::noteAddressesPassed(const ir::Node &Call) {
  for (const ir::Node *Given : Call.Operands)
    if (Holder Passed = holderAt(Given->unconverted());
        !Passed.Name.empty() && !Given->Ty->PointsToConstant)
      PassedTo[Passed].push_back(&Call);
}

StoredRanks::StoredRanks(const analysis::ModuleIndex &Unit) : Unit(Unit) {
  for (const ir::Node &Each : Unit.unit().nodes()) {
    if (Each.is(NodeKind::Update) ||
        (Each.is(NodeKind::Store) &&
         !Each.operand(1).unconverted().is(NodeKind::Integer)))
      Writes[holderAt(Each.operand(0))].push_back(&Each);
    if (Each.is(NodeKind::Call) || Each.is(NodeKind::IndirectCall))
      noteAddressesPassed(Each);
    const mpi::Procedure *Called =
        Each.is(NodeKind::MpiCall) ? Unit.procedure(Each) : nullptr;
    if (Called && Called->Does != mpi::Effect::CommRank) {
      noteOutputs(Each, *Called);
    } else if (Called) {
      Holder Comm = communicatorOf(Each.operand(0));
      Holder Kept = holderAt(Each.operand(1).unconverted());
      Queries[Kept].push_back(&Each);
      Holder &Known = RankIn.try_emplace(Kept, Comm).first->second;
      if (Known != Comm)
        Known = {};
    }
  }
}

const Symbol *StoredRanks::find(const Integer &Truth) const {
  for (const Term &Each : Truth.terms()) {
    const Symbol &Factor = *Each.Factors[0];
    if (Factor.By == Symbol::Rule::IsZero ||
        Factor.By == Symbol::Rule::IsNatural)
      return find(Factor.Left);
    Holder Kept = Factor.ReadFrom ? holderAt(*Factor.ReadFrom) : Holder();
    if (Factor.By == Symbol::Rule::Free && !Kept.Name.empty() &&
        (RankIn.contains(Kept) || namesProcess(Kept.Name) ||
         namesRank(Kept.Name, Kept.Record != nullptr)))
      return &Factor;
  }
  return nullptr;
}

/// Whether the value is also an argument of the call, such as its root or its
/// count. It is then the same at all ranks, and so is no rank.
static bool isUniform(const Symbol &Stored, const MpiCall &Made) {
  return llvm::any_of(Made.arguments(), [&](const Argument &Each) {
    return llvm::any_of(Each.Holds.Number.terms(), [&](const Term &Part) {
      return !Each.Holds.Target && llvm::is_contained(Part.factors(), &Stored);
    });
  });
}

/// Whether `Second` comes after `First` in the tree, and not in another arm of
/// the same branch.
static bool precedes(const ir::Node &Tree, const ir::Node &First,
                     const ir::Node &Second) {
  auto OperandWith = [&](const ir::Node &Part) {
    return llvm::find_if(Tree.Operands, [&](const ir::Node *Each) {
      return ir::contains(*Each, Part);
    });
  };
  const auto *Earlier = OperandWith(First);
  const auto *Later = OperandWith(Second);
  if (Later == Tree.Operands.end() || Earlier > Later)
    return false;
  if (Earlier == Later)
    return precedes(**Later, First, Second);
  return !Tree.is(NodeKind::If) || Earlier == Tree.Operands.begin();
}

/// Whether `Comm` may come to hold another communicator than the one whose rank
/// is in `Kept`. Functions may run in any order, so a write is harmless only if
/// its own function goes on to ask for the rank.
bool StoredRanks::mayChangeAfterQuery(Holder Comm, Holder Kept) const {
  auto In = [](const NodesByHolder &Map, Holder Key) {
    auto Found = Map.find(Key);
    return Found == Map.end() ? llvm::ArrayRef<const ir::Node *>()
                              : llvm::ArrayRef(Found->second);
  };
  auto IsBeforeQuery = [&](const ir::Node *Write) {
    // A global's initialiser runs before any function.
    return !Write->Owner ||
           llvm::any_of(In(Queries, Kept), [&](const ir::Node *Query) {
             return Query->Owner == Write->Owner &&
                    precedes(*Write->Owner->Body, *Write, *Query);
           });
  };
  // No collective follows a free, so a free puts no other communicator there.
  auto IsHarmlessWrite = [&](const ir::Node *Write) {
    const mpi::Procedure *Called = Unit.procedure(*Write);
    return (Called && Called->Does == mpi::Effect::FreeHandle) ||
           IsBeforeQuery(Write);
  };
  auto IsHarmlessCall = [&](const ir::Node *Call) {
    return IsBeforeQuery(Call) ||
           llvm::all_of(llvm::enumerate(Call->Operands), [&](auto Given) {
             return holderAt(Given.value()->unconverted()) != Comm ||
                    onlyReadsThrough(Call->Callee, Given.index());
           });
  };
  return In(Writes, Comm).size() > 1 ||
         !llvm::all_of(In(Writes, Comm), IsHarmlessWrite) ||
         !llvm::all_of(In(PassedTo, Comm), IsHarmlessCall);
}

bool StoredRanks::isRankIn(const Symbol &Stored, const MpiCall &Made) const {
  const ir::Node &Given = Made.argument(mpi::Role::Comm)->Source->unconverted();
  Holder Kept = holderAt(*Stored.ReadFrom);
  Holder Comm = communicatorOf(Given);
  if (Comm.Name.empty() || Writes.contains(Kept) ||
      (Kept.Record && Writes.contains({Kept.Record, ""})) ||
      mayChangeAfterQuery(Comm, Kept) || isUniform(Stored, Made))
    return false;
  // The rank in one object's communicator says nothing of another's.
  if (Comm.Record &&
      (!Kept.Record || !ir::isSameTree(Stored.ReadFrom->operand(0),
                                       Given.operand(0).operand(0))))
    return false;
  if (auto Known = RankIn.find(Kept); Known != RankIn.end())
    return Known->second == Comm;
  // A thread's own record may have a `my_rank` too.
  if (Comm.Name == World)
    return namesProcess(Kept.Name) || !Kept.Record;
  return Comm.Record &&
         llvm::is_contained({"comm", "mpicomm"}, normalized(Comm.Name)) &&
         !llvm::StringRef(normalized(Kept.Name)).contains("world");
}

} // namespace mpitidy::engine
