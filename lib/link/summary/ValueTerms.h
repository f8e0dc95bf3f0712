// Gives the values in one function their terms.
//
// The order of statements is ignored. A local stands for its value only if all
// its definitions agree, so temporaries and aliases make no difference.

#ifndef MPITIDY_LIB_LINK_SUMMARY_VALUETERMS_H
#define MPITIDY_LIB_LINK_SUMMARY_VALUETERMS_H

#include "lib/link/summary/MpiUse.h"
#include "lib/link/summary/Terms.h"
#include "lib/mpi/Constant.h"

namespace mpitidy::link {

class ValueTerms {
public:
  ValueTerms(const ir::Function &Owner, Terms &Table);

  TermId of(const ir::Node &Value);
  /// What the MPI call stores through one of its outputs.
  TermId outputOf(const MpiUse &Made);
  /// The calls of known functions, in the order that `Term::Kind::Call` counts.
  [[nodiscard]] llvm::ArrayRef<const ir::Node *> calls() const { return Calls; }
  [[nodiscard]] unsigned numberOf(const ir::Node &Call) const {
    return CallNumbers.at(&Call);
  }
  /// Whether the term of the local says all that is ever stored in it.
  [[nodiscard]] bool isAlias(const ir::Variable &Local) const;
  [[nodiscard]] bool isReassigned(const ir::Variable &Parameter) const;
  /// Whether `MPI_Comm_rank` is among what defines the local.
  [[nodiscard]] bool receivesRank(const ir::Variable &Local) const;

private:
  struct Definitions {
    llvm::SmallVector<const ir::Node *, 1> Values;
    /// The MPI calls that write it.
    llvm::SmallVector<const ir::Node *, 0> Outputs;
    /// The first call that is given its address, and as which operand.
    const ir::Node *LentTo = nullptr;
    unsigned LentAs = 0;
    bool IsUnknown = false;
    /// Its term; 0 while that is being worked out.
    std::optional<TermId> Known;
  };

  void scan(const ir::Node &Tree);
  void scanCall(const ir::Node &Call);
  Definitions *definitionsAt(const ir::Node &Address);
  TermId valueOf(const ir::Variable &Local);
  TermId chooseAmong(const ir::Variable &Local, const Definitions &Defined);
  TermId opaque(std::int64_t Number);
  TermId addressOf(const ir::Node &Address);
  TermId resultOf(const ir::Node &Call);
  TermId resultOfBuiltin(const ir::Node &Call);
  TermId load(TermId Address, const ir::Type &Ty);

  const ir::Function &Owner;
  Terms &Table;
  /// By `ir::Variable::Slot`.
  std::vector<Definitions> Locals;
  std::vector<const ir::Node *> Calls;
  llvm::DenseMap<const ir::Node *, unsigned> CallNumbers;
  std::int64_t LastOpaque = 0;
};

/// The term of an MPI constant; 0 if the model lacks it.
TermId constantTerm(const ir::Node &Constant, Terms &Table);
/// The constant whose `Identity` is such a term's key.
const mpi::Constant &constantWith(std::uint64_t Identity);

} // namespace mpitidy::link

#endif
