// What a call may do, with all that it calls in turn.

#ifndef MPITIDY_LIB_LINK_PROJECT_EFFECTS_H
#define MPITIDY_LIB_LINK_PROJECT_EFFECTS_H

#include "lib/link/summary/Summary.h"

namespace mpitidy::link {

struct Effects {
  /// Weights stop growing here.
  static constexpr std::uint32_t Heaviest = 1U << 20U;

  Trait Traits = Trait::None;
  HolderSet Writes;
  /// Empty for code out of view.
  std::vector<Use> Parameters;
  /// The `CollectiveKey::bit` of each collective that it may call.
  std::uint64_t Collectives = 0;
  /// The nodes that a run goes through if it follows the call and the calls in
  /// it, each loop counted once.
  std::uint32_t Weight = 0;
  /// See `FunctionSummary::Cost`.
  std::uint32_t OwnCost = 0;
  bool NeverReturns = false;

  /// Whether it has any of them.
  [[nodiscard]] bool has(Trait Some) const { return any(Traits & Some); }
  /// What it may do with an argument, which may be one that it does not
  /// declare.
  [[nodiscard]] Use useOf(std::size_t Argument) const {
    if (Argument < Parameters.size())
      return Parameters[Argument];
    return has(Trait::CallsUnknown | Trait::CallsLibrary)
               ? Use::Written | Use::Captured
               : Use::Written;
  }
  [[nodiscard]] bool mayCommunicate() const {
    return has(Trait::Communicates | Trait::CallsUnknown);
  }
  /// Whether the call changes nothing that the engine follows.
  [[nodiscard]] bool changesOnlyReals() const;
  /// Adds what `Callee` does other than to its arguments. Returns whether that
  /// was anything new.
  bool include(const Effects &Callee);
  [[nodiscard]] std::uint64_t digest() const;

  /// Those of code about which nothing is known.
  static const Effects &unknown();
};

} // namespace mpitidy::link

#endif
