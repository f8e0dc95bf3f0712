// Reads from the text of a team's code which of its threads wait for other
// processes.

#ifndef MPITIDY_LIB_ENGINE_THREADS_EXCHANGES_H
#define MPITIDY_LIB_ENGINE_THREADS_EXCHANGES_H

#include "lib/ir/Threads.h"
#include "lib/mpi/Procedure.h"

#include "llvm/ADT/DenseSet.h"

namespace mpitidy::analysis {
class ModuleIndex;
} // namespace mpitidy::analysis

namespace mpitidy::engine {

/// Whether a call takes part in the matching of messages or collectives.
bool isExchange(const mpi::Procedure &Called);
/// Whether it sets or deletes the key that is its second argument.
bool changesInfo(const mpi::Procedure &Called);
/// Whether it matters which thread makes a call. Every library answers the
/// others, such as `MPI_Wtime` and `MPI_Comm_rank`, from any thread.
bool needsThreadSupport(const mpi::Procedure &Called);

/// The first call that needs thread support and that every thread makes which
/// enters the function, with the calls that lead to it. Empty if the text shows
/// none.
llvm::SmallVector<const ir::Node *> findCertainCall(analysis::ModuleIndex &Unit,
                                                    const ir::Function &Callee);

class Exchanges {
public:
  /// `Region` is a `Parallel` one.
  Exchanges(analysis::ModuleIndex &Unit, const ir::Node &Region);

  /// Whether it makes any call that needs thread support.
  [[nodiscard]] bool callsMpi() const { return CallsMpi; }
  /// Whether one thread at a time exchanges data, in the order of the text.
  [[nodiscard]] bool areInOrder() const;

private:
  /// `Owner` opens the construct that gives the code to a thread, or is null.
  void visit(analysis::ModuleIndex &Unit, const ir::Node &Tree,
             const ir::Node *Owner, bool IsRepeated, unsigned Depth);

  bool CallsMpi = false;
  /// The owners of the exchanges.
  llvm::SmallDenseSet<const ir::Node *, 4> Owners;
  /// The tasks and the like that may be opened more than once.
  llvm::SmallDenseSet<const ir::Node *, 4> Repeated;
  llvm::SmallDenseSet<const ir::Node *, 4> Opened;
  /// The number of exchanges, and of the collectives on predefined
  /// communicators among them.
  unsigned Calls = 0;
  unsigned PlainCollectives = 0;
  unsigned CalleesRead = 0;
};

} // namespace mpitidy::engine

#endif
