// Recognises the globals and members in which a program keeps its rank.
//
// Real codes ask for the rank once, in another function or file than those
// that test it.

#ifndef MPITIDY_LIB_ENGINE_STOREDRANKS_H
#define MPITIDY_LIB_ENGINE_STOREDRANKS_H

#include "lib/engine/Integer.h"
#include "lib/engine/Survey.h"

namespace mpitidy::engine {

class StoredRanks {
public:
  explicit StoredRanks(const Survey &Unit);

  /// The symbol in a condition that may be a stored rank, or null.
  [[nodiscard]] const Symbol *find(const Integer &Truth) const;
  /// Whether `Stored`, which `find` gave, is the rank in the communicator that
  /// the argument `Comm` names.
  [[nodiscard]] bool isRankIn(const Symbol &Stored, const ir::Node &Comm) const;

private:
  [[nodiscard]] std::string communicatorName(const ir::Node &Comm) const;

  const Survey &Unit;
  /// For each holder that the unit gives to `MPI_Comm_rank`: the communicator,
  /// or nothing if there are several.
  llvm::StringMap<std::string> Asked;
};

} // namespace mpitidy::engine

#endif
