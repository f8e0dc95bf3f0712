// Facts about one unit that all its runs need, computed once.

#ifndef MPITIDY_LIB_ANALYSIS_MODULEINDEX_H
#define MPITIDY_LIB_ANALYSIS_MODULEINDEX_H

#include "lib/analysis/CommandIdioms.h"
#include "lib/analysis/RealOnlyCode.h"
#include "lib/ir/Module.h"
#include "lib/mpi/Procedure.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"

#include <map>
#include <set>

namespace mpitidy::analysis {

class ModuleIndex {
public:
  explicit ModuleIndex(const ir::Module &Unit);

  [[nodiscard]] const ir::Module &unit() const { return Unit; }
  /// Returns null for an unknown procedure, or a call that lacks arguments.
  [[nodiscard]] const mpi::Procedure *procedure(const ir::Node &Call) const {
    return Procedures.lookup(&Call);
  }
  [[nodiscard]] const mpi::Constant *constant(const ir::Node &Use) const {
    return Constants.lookup(&Use);
  }
  /// The predefined handle that has this value in the unit, or null.
  [[nodiscard]] const mpi::Constant *handleWithValue(std::int64_t Value) const;
  /// The value of the constant with this meaning, if the unit names it.
  [[nodiscard]] std::optional<std::int64_t> valueOf(mpi::Meaning Means,
                                                    mpi::HandleKind Kind) const;
  /// Whether two calls of one procedure could be parts of one operation.
  [[nodiscard]] bool mayPair(const ir::Node &Call, const ir::Node &Other) const;
  /// Whether no call at another place in the unit could be part of the same
  /// collective operation.
  [[nodiscard]] bool hasNoCounterpart(const ir::Node &Call) const;
  /// Like `hasNoCounterpart`, but looks only at the calls in other functions.
  [[nodiscard]] bool hasNoCounterpartElsewhere(const ir::Node &Call) const;
  [[nodiscard]] bool calls(mpi::Effect Does) const {
    return Effects.contains(Does);
  }
  /// Whether a handler or a destructor may call `MPI_Finalize` after `main`.
  [[nodiscard]] bool mayFinalizeAtExit() const { return MayFinalizeAtExit; }
  /// Whether calling it may reach MPI, as any code out of view may.
  [[nodiscard]] bool mayCommunicate(const ir::Function *Callee) const {
    return !Callee || Communicating.contains(Callee);
  }
  /// The possible effects of a loop, with those of the functions it calls.
  struct LoopEffects {
    bool CallsMpi = false;
    bool CallsCollective = false;
    /// See `findPoll`.
    const ir::Node *Poll = nullptr;
  };
  LoopEffects effectsOf(const ir::Node &Loop);
  /// The integer locals that a loop assigns by name.
  llvm::ArrayRef<const ir::Variable *> countersOf(const ir::Node &Loop);
  [[nodiscard]] bool hasCallers(const ir::Function &Callee) const {
    return Referenced.contains(&Callee);
  }
  /// Whether compile errors may have changed the order of its statements.
  [[nodiscard]] bool isUnreliable(const ir::Function &Root) const {
    return Unit.HasErrors || Root.MayLackJumps;
  }
  [[nodiscard]] bool holdsLabel(const ir::Node &Statement,
                                std::int64_t Label) const {
    return Labels.contains({&Statement, Label});
  }

  RealOnlyCode RealOnly;
  CommandIdioms Commands;

private:
  void indexMpiCall(const ir::Node &Call);
  void indexConstant(const ir::Node &Use);
  void findLabels(const ir::Node &Root);
  void followCalls();

  const ir::Module &Unit;
  llvm::DenseMap<const ir::Node *, const mpi::Procedure *> Procedures;
  llvm::DenseMap<const ir::Node *, const mpi::Constant *> Constants;
  std::map<std::int64_t, const mpi::Constant *> Handles;
  std::map<std::pair<mpi::Meaning, mpi::HandleKind>, std::int64_t> Values;
  /// The calls of all the forms of a procedure, by its base name.
  llvm::StringMap<llvm::SmallVector<const ir::Node *, 2>> CallsByProcedure;
  /// The functions that the unit calls or takes the address of.
  llvm::DenseSet<const ir::Function *> Referenced;
  /// The functions that may reach any MPI call, and those that reach a
  /// collective one.
  llvm::DenseSet<const ir::Function *> Communicating;
  llvm::DenseSet<const ir::Function *> Collective;
  llvm::DenseMap<const ir::Node *, LoopEffects> Loops;
  llvm::DenseMap<const ir::Node *, llvm::SetVector<const ir::Variable *>>
      Counters;
  std::set<mpi::Effect> Effects;
  bool MayFinalizeAtExit = false;
  /// Each statement that holds a label, paired with that label.
  llvm::DenseSet<std::pair<const ir::Node *, std::int64_t>> Labels;
};

} // namespace mpitidy::analysis

#endif
