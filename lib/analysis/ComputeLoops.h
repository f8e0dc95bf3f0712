// Recognises the loops that only compute, which are most of a scientific
// program and which the engine can step over.

#ifndef MPITIDY_LIB_ANALYSIS_COMPUTELOOPS_H
#define MPITIDY_LIB_ANALYSIS_COMPUTELOOPS_H

#include "lib/link/Linker.h"

#include "llvm/ADT/DenseMap.h"

namespace mpitidy::analysis {

class ComputeLoops {
public:
  explicit ComputeLoops(const link::Linker &Link) : Link(Link) {}

  using Variables = llvm::SmallVector<const ir::Variable *, 4>;

  /// All that a loop with no exit but its condition may change, apart from
  /// reals.
  struct Changes {
    /// The local scalars.
    Variables Scalars;
    /// The stores and updates of anything else. Each address is a path.
    llvm::SmallVector<const ir::Node *> Stores;
    /// The paths whose values it stores: pointers, and what may be handles.
    llvm::SmallVector<const ir::Node *> Copied;
    /// It stores a pointer that is no path.
    bool LosesPointer = false;
  };

  /// Returns null if the loop does more than store, or if its text does not
  /// show where.
  const Changes *changesBy(const ir::Node &Loop);
  /// Returns the local scalars that the loop changes, or null if it changes
  /// anything but those and reals.
  const Variables *scalarsChangedBy(const ir::Node &Loop);

private:
  struct Effects;
  bool collect(const ir::Node &Tree, Effects &Found, unsigned Depth);
  const Changes *analyze(const ir::Node &Loop);

  const link::Linker &Link;
  llvm::DenseMap<const ir::Node *, std::unique_ptr<Changes>> Loops;
};

} // namespace mpitidy::analysis

#endif
