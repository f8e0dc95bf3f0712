#include "lib/engine/StoredRanks.h"
#include "lib/ir/Search.h"

#include "llvm/ADT/StringExtras.h"

namespace mpitidy::engine {

using ir::NodeKind;

constexpr llvm::StringLiteral World = "MPI_COMM_WORLD";

static bool isGlobal(const ir::Node &Address) {
  return Address.is(NodeKind::Address) && Address.Var->IsGlobal;
}

/// The name of a global, or that of a member after a dot; or empty.
static std::string holderName(const ir::Node &Address) {
  if (Address.is(NodeKind::Member) && !Address.Name.empty())
    return "." + Address.Name;
  return isGlobal(Address) ? Address.Var->Name : "";
}

/// `m_myRank`, `g_my_rank` and `my_rank_` are all `myrank`.
static std::string plain(llvm::StringRef Name) {
  Name.consume_front(".");
  if (!Name.consume_front("m_"))
    Name.consume_front("g_");
  std::string Letters = Name.lower();
  std::erase(Letters, '_');
  return Letters;
}

/// These could be nothing else.
static bool namesProcess(llvm::StringRef Holder) {
  return llvm::is_contained({"mpirank", "mympirank", "worldrank", "myworldrank",
                             "rankworld", "mype", "myproc"},
                            plain(Holder));
}

/// A thread's own record may have such a member too. `me` and `my_id` are left
/// out, since even a global of that name is often a thread's.
static bool namesRank(llvm::StringRef Holder) {
  return llvm::is_contained({"rank", "myrank"}, plain(Holder));
}

StoredRanks::StoredRanks(const Survey &Unit) : Unit(Unit) {
  for (const ir::Node &Each : Unit.unit().Nodes) {
    const mpi::Procedure *Called =
        Each.is(NodeKind::MpiCall) ? Unit.procedure(Each) : nullptr;
    if (!Called || Called->Does != mpi::Effect::CommRank)
      continue;
    std::string Holder = holderName(Each.operand(1).unconverted());
    std::string Comm = communicatorName(Each.operand(0));
    if (!Holder.empty())
      if (auto [Known, IsNew] = Asked.try_emplace(Holder, Comm);
          Known->second != Comm)
        Known->second.clear();
  }
}

/// Empty for a local, which is another communicator in each function.
std::string StoredRanks::communicatorName(const ir::Node &Comm) const {
  const ir::Node &Bare = Comm.unconverted();
  if (const mpi::Constant *Named = Unit.constant(Bare))
    return Named->Means == mpi::Meaning::CommWorld ? World.str() : "";
  return Bare.is(NodeKind::Load) ? holderName(Bare.operand(0)) : "";
}

const Symbol *StoredRanks::find(const Integer &Truth) const {
  for (const Term &Each : Truth.terms()) {
    const Symbol &Factor = *Each.Factors[0];
    if (Factor.By == Symbol::Rule::IsZero ||
        Factor.By == Symbol::Rule::IsNatural)
      return find(Factor.Left);
    std::string Holder = Factor.ReadFrom ? holderName(*Factor.ReadFrom) : "";
    if (Factor.By == Symbol::Rule::Free &&
        (Asked.contains(Holder) || namesProcess(Holder) || namesRank(Holder)))
      return &Factor;
  }
  return nullptr;
}

bool StoredRanks::isRankIn(const Symbol &Stored, const ir::Node &Comm) const {
  const ir::Node &Address = *Stored.ReadFrom;
  std::string Holder = holderName(Address);
  std::string Name = communicatorName(Comm);
  bool IsMember = llvm::StringRef(Name).starts_with(".");
  // The rank in one object's communicator says nothing of another's.
  if (Name.empty() ||
      (IsMember && (isGlobal(Address) ||
                    !ir::isSameTree(Address.operand(0),
                                    Comm.unconverted().operand(0).operand(0)))))
    return false;
  if (auto Known = Asked.find(Holder); Known != Asked.end())
    return Known->second == Name;
  if (Name == World)
    return namesProcess(Holder) || isGlobal(Address);
  return IsMember && llvm::is_contained({"comm", "mpicomm"}, plain(Name)) &&
         !llvm::StringRef(plain(Holder)).contains("world");
}

} // namespace mpitidy::engine
