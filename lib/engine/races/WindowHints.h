// Reads the info keys that govern the atomic calls on a window.

#ifndef MPITIDY_LIB_ENGINE_RACES_WINDOWHINTS_H
#define MPITIDY_LIB_ENGINE_RACES_WINDOWHINTS_H

#include "lib/engine/events/MpiCall.h"
#include "lib/engine/races/WindowLog.h"

namespace mpitidy::engine {

class WindowHints {
public:
  /// Follows a call that is given an info object, and that may change it.
  void apply(const MpiCall &Made);
  /// The rules for the window that the call makes.
  [[nodiscard]] AtomicRules rulesFor(const MpiCall &Made) const;

private:
  llvm::DenseMap<const Resource *, AtomicRules> Infos;
};

/// The rules that hold whatever the hints are.
constexpr AtomicRules UnknownHints{.MixesOps = true};

} // namespace mpitidy::engine

#endif
