// Recognises the code that only computes with reals, which is most of a
// scientific program and none of the engine's concern.

#ifndef MPITIDY_LIB_ANALYSIS_REALONLYCODE_H
#define MPITIDY_LIB_ANALYSIS_REALONLYCODE_H

#include "lib/ir/Module.h"

#include "llvm/ADT/DenseMap.h"

#include <map>
#include <optional>

namespace mpitidy::analysis {

class RealOnlyCode {
public:
  using Variables = llvm::SmallVector<const ir::Variable *, 4>;

  /// If the loop changes nothing but reals and local scalars, and ends only by
  /// its condition: those scalars. Otherwise null.
  const Variables *scalarsChangedBy(const ir::Node &Loop);
  /// Whether a call changes nothing but reals.
  bool changesOnlyReals(const ir::Function &Callee);

private:
  struct Effects;
  bool collect(const ir::Node &Tree, Effects &Found, unsigned Depth);

  std::map<const ir::Node *, std::optional<Variables>> Loops;
  llvm::DenseMap<const ir::Function *, bool> Functions;
};

} // namespace mpitidy::analysis

#endif
