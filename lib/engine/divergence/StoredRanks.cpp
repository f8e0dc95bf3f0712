#include "lib/engine/divergence/StoredRanks.h"
#include "lib/ir/Search.h"

namespace mpitidy::engine {

using ir::NodeKind;

constexpr llvm::StringLiteral World = "MPI_COMM_WORLD";

/// `m_myRank`, `g_my_rank` and `my_rank_` are all `myrank`.
static std::string plain(llvm::StringRef Name) {
  if (!Name.consume_front("m_"))
    Name.consume_front("g_");
  std::string Letters = Name.lower();
  std::erase(Letters, '_');
  return Letters;
}

/// These could be nothing else.
static bool namesProcess(llvm::StringRef Name) {
  return llvm::is_contained({"mpirank", "mympirank", "worldrank", "myworldrank",
                             "rankworld", "mype", "myproc"},
                            plain(Name));
}

/// A member that is just `rank` is often an owner's or a tensor's. `me` and
/// `my_id` are left out, since even a global of that name is often a thread's.
static bool namesRank(llvm::StringRef Name, bool IsMember) {
  return plain(Name) == "myrank" || (!IsMember && plain(Name) == "rank");
}

StoredRanks::Holder StoredRanks::holderAt(const ir::Node &Address) {
  if (Address.is(NodeKind::Member) && !Address.Name.empty())
    if (const ir::Type *Record = Address.operand(0).Ty->Element)
      return {Record, Address.Name};
  if (Address.is(NodeKind::Address) && Address.Var->IsGlobal)
    return {nullptr, Address.Var->Name};
  return {};
}

/// Empty for a local, which is another communicator in each function.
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
      ++Writes[{Address.Ty->Element, ""}];
  }
}

StoredRanks::StoredRanks(const analysis::ModuleIndex &Unit) : Unit(Unit) {
  for (const ir::Node &Each : Unit.unit().Nodes) {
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
          Asked.try_emplace(holderAt(Each.operand(1).unconverted()), Comm)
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
        (Asked.contains(Kept) || namesProcess(Kept.Name) ||
         namesRank(Kept.Name, Kept.Record != nullptr)))
      return &Factor;
  }
  return nullptr;
}

/// What is a call's root or count is the same at all ranks.
static bool isShared(const Symbol &Stored, const MpiCall &Made) {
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
      isShared(Stored, Made))
    return false;
  // The rank in one object's communicator says nothing of another's.
  if (Comm.Record &&
      (!Kept.Record || !ir::isSameTree(Stored.ReadFrom->operand(0),
                                       Given.operand(0).operand(0))))
    return false;
  if (auto Known = Asked.find(Kept); Known != Asked.end())
    return Known->second == Comm;
  // A thread's own record may have a `my_rank` too.
  if (Comm.Name == World)
    return namesProcess(Kept.Name) || !Kept.Record;
  return Comm.Record &&
         llvm::is_contained({"comm", "mpicomm"}, plain(Comm.Name)) &&
         !llvm::StringRef(plain(Kept.Name)).contains("world");
}

} // namespace mpitidy::engine
