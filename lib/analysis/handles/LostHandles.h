// Finds the handles that some path never releases, and that do not simply last
// as long as the program.

#ifndef MPITIDY_LIB_ANALYSIS_HANDLES_LOSTHANDLES_H
#define MPITIDY_LIB_ANALYSIS_HANDLES_LOSTHANDLES_H

#include "lib/analysis/handles/HandleFates.h"

namespace mpitidy::flow {
class Variation;
} // namespace mpitidy::flow

namespace mpitidy::analysis {

struct LostHandle {
  enum class Cause : std::uint8_t {
    /// Its local ends with the function, or is reused by a loop.
    Return,
    Iteration,
    /// Its variable or member is given another handle.
    Overwrite,
    /// The record that holds it is freed, or the program ends.
    Discard,
    /// Only some paths release it.
    Skip,
  };

  Cause By = Cause::Return;
  /// The MPI call, and then the calls that hand its result up to the function.
  std::vector<const ir::Node *> MadeAt;
  const mpi::Procedure *MadeBy = nullptr;
  mpi::HandleKind Kind = mpi::HandleKind::None;
  llvm::StringRef Name;
  /// The jump that skips its release, the call that overwrites it, or else the
  /// last of `MadeAt`. It is null for a skip without a jump.
  const ir::Node *LostAt = nullptr;
  /// For a skip: the condition, and the outcome that loses the handle.
  std::pair<const ir::Node *, bool> Choice;
  /// If a call overwrites its own handle: the calls that lead to its function,
  /// and then the loop.
  std::vector<const ir::Node *> RepeatedBy;
};

std::vector<LostHandle> findLostHandles(flow::Variation &Known,
                                        const HandleFates &Fates);

} // namespace mpitidy::analysis

#endif
