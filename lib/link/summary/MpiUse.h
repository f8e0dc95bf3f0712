// Sees a call of MPI and a call of its wrapper as one thing.

#ifndef MPITIDY_LIB_LINK_SUMMARY_MPIUSE_H
#define MPITIDY_LIB_LINK_SUMMARY_MPIUSE_H

#include "lib/ir/Module.h"
#include "lib/mpi/Procedure.h"

namespace mpitidy::link {

struct MpiUse {
  /// Null unless the node is such a call, and has all its arguments.
  const mpi::Procedure *Called = nullptr;
  llvm::SmallVector<const ir::Node *, 8> Arguments;

  explicit MpiUse(const ir::Node &Call);

  explicit operator bool() const { return Called != nullptr; }
  /// Whether it asks for a communicator's rank or size.
  [[nodiscard]] bool isQuery() const {
    return Called->Does == mpi::Effect::CommRank ||
           Called->Does == mpi::Effect::CommSize;
  }
  /// Whether loggers, timers and error paths make such calls: it aborts, reads
  /// the clock or describes an error.
  [[nodiscard]] bool isIncidental() const;
  [[nodiscard]] bool communicates() const {
    return !isIncidental() && !isQuery();
  }
  /// The argument in that role, or null.
  [[nodiscard]] const ir::Node *argument(mpi::Role Wanted) const;
  /// The buffer in which each rank gives its own part to a reduction or a
  /// gather, unless the result replaces it; or null.
  [[nodiscard]] const ir::Node *contribution() const;
  /// Whether the call gathers or sums, which is pointless on equal values. Any
  /// other reduction may only check that they are equal.
  [[nodiscard]] bool pools() const;
  /// The buffer that the call fills alike at all ranks, or null.
  [[nodiscard]] const ir::Node *commonResult() const;
  /// Whether an output of it still stands for what it did, or for nothing.
  [[nodiscard]] static bool keepsOrNulls(const mpi::Parameter &Formal) {
    return Formal.Handle != mpi::HandleKind::None &&
           Formal.Use == mpi::Access::InOut;
  }
};

/// The model of the function that the node calls, if the call has the operands
/// which that model needs; otherwise null.
const ir::Model *modelAt(const ir::Node &Call);
bool fits(const ir::Model &Of, const ir::Node &Call);

} // namespace mpitidy::link

#endif
