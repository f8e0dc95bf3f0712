// Facts about a linked module that all its runs need, computed once.

#ifndef MPITIDY_LIB_ANALYSIS_MODULEINDEX_H
#define MPITIDY_LIB_ANALYSIS_MODULEINDEX_H

#include "lib/analysis/CommandIdioms.h"
#include "lib/analysis/ComputeLoops.h"
#include "lib/analysis/FieldRanges.h"
#include "lib/link/Linker.h"
#include "lib/mpi/Procedure.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

#include <map>

namespace mpitidy::analysis {

class ModuleIndex {
public:
  explicit ModuleIndex(link::Linker &Link);

  [[nodiscard]] const ir::Module &unit() const { return Link.module(); }
  /// Gives the function its body. Returns whether it has one.
  bool load(const ir::Function &Callee);
  /// Indexes what the linker has added since the last call.
  void catchUp();

  /// Returns null for an unknown procedure, or a call that lacks arguments.
  [[nodiscard]] const mpi::Procedure *procedure(const ir::Node &Call) const {
    return Procedures.lookup(&Call);
  }
  [[nodiscard]] const mpi::Constant *constant(const ir::Node &Use) const {
    return Constants.lookup(&Use);
  }
  /// The predefined handle that has this value in the module, or null.
  [[nodiscard]] const mpi::Constant *handleWithValue(std::int64_t Value) const;
  /// The value of the constant with this meaning, if the module names it.
  [[nodiscard]] std::optional<std::int64_t> valueOf(mpi::Meaning Means,
                                                    mpi::HandleKind Kind) const;
  /// Whether two calls of one procedure could be parts of one operation.
  [[nodiscard]] static bool mayPair(const ir::Node &Call,
                                    const ir::Node &Other);

  /// Whether the programs, or else the library, that hold the function have any
  /// of the traits.
  [[nodiscard]] bool isAround(const ir::Function &Inside,
                              link::Trait Some) const {
    return any(Link.traitsAround(Inside) & Some);
  }
  /// Whether code near `Inside` may make the collective `Call` for the ranks
  /// other than `Rank`.
  [[nodiscard]] bool hasOtherHalf(const ir::Function &Inside,
                                  const ir::Node &Call,
                                  std::int64_t Rank) const;
  /// Whether only some ranks may come to the function of this collective, while
  /// the others make their part of it in another.
  [[nodiscard]] bool mayBeForSomeRanks(const ir::Node &Call) const;
  /// Whether its function has another call that could be a part of it.
  [[nodiscard]] bool hasTwin(const ir::Node &Call) const;
  /// See `link::ProjectView::startupEffects`.
  const std::optional<link::Effects> &startupEffects(const ir::Function &Entry);
  /// Whether another function of its own unit calls it.
  [[nodiscard]] bool hasCallers(const ir::Function &Callee) const;

  /// Whether its runs could show MPI anything that those of its callees do not.
  [[nodiscard]] bool hasSayInMpi(const ir::Function &Caller) const;

  /// The possible effects of a loop, with those of the functions it calls.
  struct LoopEffects {
    bool CallsMpi = false;
    /// An iteration that goes on may do more with MPI than ask for a rank, a
    /// size or the time.
    bool Communicates = false;
    bool CallsCollective = false;
    /// See `findPoll`.
    const ir::Node *Poll = nullptr;
  };
  LoopEffects effectsOf(const ir::Node &Loop);
  /// The integer locals that a loop assigns by name.
  llvm::ArrayRef<const ir::Variable *> countersOf(const ir::Node &Loop);
  /// Whether compile errors may have changed the order of its statements.
  [[nodiscard]] bool isUnreliable(const ir::Function &Root) const {
    return unit().HasErrors || Root.MayLackJumps;
  }
  [[nodiscard]] bool holdsLabel(const ir::Node &Statement,
                                std::int64_t Label) const {
    return Labels.contains({&Statement, Label});
  }

  link::Linker &Link;
  ComputeLoops Computing{Link};
  CommandIdioms Commands;
  FieldRanges Fields;

private:
  void indexMpiCall(const ir::Node &Call);
  void indexConstant(const mpi::Constant &Named, std::int64_t Value);
  void findLabels(const ir::Node &Root);

  /// How much of the linker's nodes, functions and constants is indexed.
  std::size_t NodesDone = 0;
  std::size_t FunctionsDone = 0;
  std::size_t ConstantsDone = 0;
  llvm::DenseMap<const ir::Node *, const mpi::Procedure *> Procedures;
  llvm::DenseMap<const ir::Node *, const mpi::Constant *> Constants;
  std::map<std::int64_t, const mpi::Constant *> Handles;
  std::map<std::pair<mpi::Meaning, mpi::HandleKind>, std::int64_t> Values;
  llvm::DenseMap<const ir::Function *, llvm::SmallVector<const ir::Node *, 2>>
      Collectives;
  std::map<unsigned, std::optional<link::Effects>> Startups;
  llvm::DenseMap<const ir::Node *, LoopEffects> Loops;
  llvm::DenseMap<const ir::Node *, llvm::SetVector<const ir::Variable *>>
      Counters;
  /// Each statement that holds a label, paired with that label.
  llvm::DenseSet<std::pair<const ir::Node *, std::int64_t>> Labels;
};

} // namespace mpitidy::analysis

#endif
