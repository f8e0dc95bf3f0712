// Recognises the globals and members in which a program keeps its rank.
//
// Real codes ask for the rank once, in another function or file than those
// that test it.

#ifndef MPITIDY_LIB_ENGINE_DIVERGENCE_STOREDRANKS_H
#define MPITIDY_LIB_ENGINE_DIVERGENCE_STOREDRANKS_H

#include "lib/analysis/ModuleIndex.h"
#include "lib/engine/events/MpiCall.h"

namespace mpitidy::engine {

class StoredRanks {
public:
  explicit StoredRanks(const analysis::ModuleIndex &Unit);

  /// The symbol in a condition that may be a stored rank, or null.
  [[nodiscard]] const Symbol *find(const Integer &Truth) const;
  /// Whether `Stored`, which `find` gave, is this process's rank in the call's
  /// communicator.
  [[nodiscard]] bool isRankIn(const Symbol &Stored, const MpiCall &Made) const;

private:
  /// A global, or a member of all objects of one type. Empty for anything else.
  struct Holder {
    /// The canonical type, so that all its spellings give the same holder.
    const ir::Type *Record = nullptr;
    llvm::StringRef Name;

    bool operator==(const Holder &) const = default;
    bool operator<(const Holder &Other) const {
      return std::tie(Record, Name) < std::tie(Other.Record, Other.Name);
    }
  };

  static Holder holderAt(const ir::Node &Address);
  [[nodiscard]] Holder communicatorOf(const ir::Node &Argument) const;
  void noteOutputs(const ir::Node &Site, const mpi::Procedure &Called);
  void noteAddressesPassed(const ir::Node &Call);
  [[nodiscard]] bool mayChangeAfterQuery(Holder Comm, Holder Kept) const;

  using NodesByHolder =
      std::map<Holder, llvm::SmallVector<const ir::Node *, 1>>;

  const analysis::ModuleIndex &Unit;
  /// The communicator for each holder that the unit passes to `MPI_Comm_rank`.
  /// It is empty if there are several.
  std::map<Holder, Holder> RankIn;
  /// The calls of `MPI_Comm_rank`, by the holder of their result.
  NodesByHolder Queries;
  /// The other places that write each holder. A receive into a whole record is
  /// listed under an empty name.
  NodesByHolder Writes;
  /// The calls that are given a holder's address, and may write through it.
  NodesByHolder PassedTo;
};

} // namespace mpitidy::engine

#endif
