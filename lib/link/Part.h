// One unit's share of a linked module.

#ifndef MPITIDY_LIB_LINK_PART_H
#define MPITIDY_LIB_LINK_PART_H

#include "lib/link/ModuleStore.h"

namespace mpitidy::link {

/// The number of the part that a linked position lies in. The home unit's is 0.
inline unsigned partOf(ir::Position At) { return At >> 32U; }
/// The position as its own unit has it.
inline ir::Position localTo(ir::Position At) {
  return static_cast<std::uint32_t>(At);
}
inline ir::Range localTo(ir::Range Where) {
  return {localTo(Where.Begin), localTo(Where.End)};
}

struct Part {
  unsigned Number = 0;
  /// Its index in the project.
  unsigned Unit = 0;
  OpenModule &Source;
  /// The linked module's copies of the source's types.
  llvm::DenseMap<const ir::Type *, const ir::Type *> Types;
  /// For a live module: the originals of the copied nodes, variables and types,
  /// which are what its syntax knows.
  llvm::DenseMap<const void *, const void *> Originals;

  [[nodiscard]] ir::Position linked(ir::Position Own) const {
    return Own ? Own | ir::Position{Number} << 32U : 0;
  }
  [[nodiscard]] ir::Range linked(ir::Range Own) const {
    return {linked(Own.Begin), linked(Own.End)};
  }
  template <typename T> void noteCopy(const T &Copy, const T &Original) {
    if (Source.isLive())
      Originals.try_emplace(&Copy, &Original);
  }
  /// Null if the part is not live, or did not supply it.
  template <typename T> [[nodiscard]] const T *originalOf(const T &Copy) const {
    return static_cast<const T *>(Originals.lookup(&Copy));
  }
};

} // namespace mpitidy::link

#endif
