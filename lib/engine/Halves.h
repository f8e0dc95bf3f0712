// Collective calls that look as if they were written for some ranks only.

#ifndef MPITIDY_LIB_ENGINE_HALVES_H
#define MPITIDY_LIB_ENGINE_HALVES_H

#include "lib/ir/Module.h"
#include "lib/mpi/Procedure.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace mpitidy::engine {

class Call;

class Halves {
public:
  explicit Halves(const ir::Module &Unit);

  /// Whether a root broadcasts a local that its function has no other use for,
  /// as a master does with a command for workers that wait elsewhere.
  [[nodiscard]] bool sendsCommand(const Call &Made) const;
  /// Whether the call has only placeholders for what the root must give, or is
  /// where workers wait for their next command.
  [[nodiscard]] bool isWorkersHalf(const Call &Made) const;

private:
  void findCommandWaits(const ir::Node &Loop);

  /// How often each variable is named, other than to be assigned.
  llvm::DenseMap<const ir::Variable *, int> Uses;
  /// The calls that every trip of a loop makes, with an integer as the first
  /// argument that the loop then branches on.
  llvm::DenseSet<const ir::Node *> CommandWaits;
};

bool isAmongNeighbors(const mpi::Procedure &Called);

} // namespace mpitidy::engine

#endif
