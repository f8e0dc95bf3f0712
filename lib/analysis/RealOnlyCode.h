// Recognises the code that only computes with reals, which is most of a
// scientific program and which the engine can step over.

#ifndef MPITIDY_LIB_ANALYSIS_REALONLYCODE_H
#define MPITIDY_LIB_ANALYSIS_REALONLYCODE_H

#include "lib/link/Linker.h"

#include "llvm/ADT/DenseMap.h"

#include <map>
#include <optional>

namespace mpitidy::analysis {

class RealOnlyCode {
public:
  explicit RealOnlyCode(const link::Linker &Link) : Link(Link) {}

  using Variables = llvm::SmallVector<const ir::Variable *, 4>;

  /// Returns the local scalars that the loop changes. Returns null if it
  /// changes anything but those and reals, or has an exit other than its
  /// condition.
  const Variables *scalarsChangedBy(const ir::Node &Loop);

private:
  struct Effects;
  bool collect(const ir::Node &Tree, Effects &Found, unsigned Depth);

  const link::Linker &Link;
  std::map<const ir::Node *, std::optional<Variables>> Loops;
};

} // namespace mpitidy::analysis

#endif
