// Writes to a run's trace what the interpreter meets.

#ifndef MPITIDY_LIB_ENGINE_EXPLAIN_NARRATOR_H
#define MPITIDY_LIB_ENGINE_EXPLAIN_NARRATOR_H

#include "lib/analysis/ModuleIndex.h"
#include "lib/engine/events/MpiCall.h"

namespace mpitidy::engine {

/// Tracing must not change a run, so this only reads the run's state. Branches
/// and loops that cannot affect which MPI calls are made are left out.
class Narrator {
public:
  Narrator(const RunPlan &Plan, analysis::ModuleIndex &Unit, const Memory &Heap)
      : Log(*Plan.Log), Plan(Plan), Unit(Unit), Heap(Heap) {}

  void note(const ir::Node &At, const llvm::Twine &What) { Log.note(At, What); }
  void mpiCall(const MpiCall &Reached);
  /// For a call that may communicate.
  void unfollowedCall(const ir::Node &Site, Cause::Kind Obstacle);
  /// `Parts` are the values in the condition that were not decided.
  void undecidedBranch(const ir::Node &If, llvm::ArrayRef<Integer> Parts);
  void undecidedLoop(const ir::Node &Loop, llvm::ArrayRef<Integer> Parts);
  void summarizedLoop(const ir::Node &Loop, std::int64_t Unrolled,
                      llvm::StringRef Why);
  /// Only the first call writes a line.
  void outOfSteps(const ir::Node &At, bool IsTooDeep);

private:
  void undecided(const ir::Node &Statement, llvm::ArrayRef<Integer> Parts,
                 llvm::StringRef Consequence);

  Trace &Log;
  const RunPlan &Plan;
  analysis::ModuleIndex &Unit;
  const Memory &Heap;
  bool HasRunOut = false;
};

} // namespace mpitidy::engine

#endif
