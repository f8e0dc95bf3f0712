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
    ++Writes[holderAt(Address)];
    if (Formal.Is == mpi::Role::Buffer && Address.Ty->Element)
      ++Writes[{&Address.Ty->Element->canonical(), ""}];
  }
}

StoredRanks::StoredRanks(const analysis::ModuleIndex &Unit) : Unit(Unit) {
  for (const ir::Node &Each : Unit.unit().nodes()) {
    if (Each.is(NodeKind::Update) ||
        (Each.is(NodeKind::Store) &&
         !Each.operand(1).unconverted().is(NodeKind::Integer)))
      ++Writes[holderAt(Each.operand(0))];
    const mpi::Procedure *Called =
        Each.is(NodeKind::MpiCall) ? Unit.procedure(Each) : nullptr;
    if (Called && Called->Does != mpi::Effect::CommRank) {
      noteOutputs(Each, *Called);
    } else if (Called) {
      Holder Comm = communicatorOf(Each.operand(0));
      Holder &Known =
          RankIn.try_emplace(holderAt(Each.operand(1).unconverted()), Comm)
              .first->second;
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

bool StoredRanks::isRankIn(const Symbol &Stored, const MpiCall &Made) const {
  const ir::Node &Given = Made.argument(mpi::Role::Comm)->Source->unconverted();
  Holder Kept = holderAt(*Stored.ReadFrom);
  Holder Comm = communicatorOf(Given);
  auto CommWrites = Writes.find(Comm);
  if (Comm.Name.empty() || Writes.contains(Kept) ||
      (Kept.Record && Writes.contains({Kept.Record, ""})) ||
      (CommWrites != Writes.end() && CommWrites->second > 1) ||
      isUniform(Stored, Made))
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
