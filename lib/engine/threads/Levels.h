// Finds the level of thread support on which a program may rely.

#ifndef MPITIDY_LIB_ENGINE_THREADS_LEVELS_H
#define MPITIDY_LIB_ENGINE_THREADS_LEVELS_H

#include "lib/engine/events/MpiCall.h"
#include "lib/engine/events/races/Threads.h"

namespace mpitidy::analysis {
class ModuleIndex;
} // namespace mpitidy::analysis

namespace mpitidy::engine {

class Levels {
public:
  Levels(Memory &Heap, const analysis::ModuleIndex &Unit,
         const ir::Function &Root)
      : Heap(Heap), Unit(Unit), Root(Root) {}

  /// An MPI call has had its effects.
  void note(const MpiCall &Made);
  /// The size of teams may follow from the level that MPI has provided.
  void noteTeamSize() { SizesTeams = true; }

  /// The level that the call can count on: the highest where that is not known.
  [[nodiscard]] ThreadLevel at(const CallContext &Context) const;
  /// The highest level that the program names anywhere.
  [[nodiscard]] ThreadLevel named() const;
  /// Null unless the run has initialized MPI.
  [[nodiscard]] const ir::Node *init() const { return Init; }

private:
  Memory &Heap;
  const analysis::ModuleIndex &Unit;
  const ir::Function &Root;
  const ir::Node *Init = nullptr;
  ThreadLevel Asked = ThreadLevel::Single;
  /// The answers that the program has had about the level.
  llvm::SmallVector<Integer, 1> Provided;
  bool SizesTeams = false;
};

} // namespace mpitidy::engine

#endif
