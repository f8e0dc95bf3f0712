// Holds what one function does to its handles against the rest of the project.

#ifndef MPITIDY_LIB_ANALYSIS_HANDLES_HANDLEFATES_H
#define MPITIDY_LIB_ANALYSIS_HANDLES_HANDLEFATES_H

#include "lib/analysis/handles/Repetition.h"
#include "lib/link/summary/Handles.h"

namespace mpitidy::analysis {

class HandleFates {
public:
  /// The function must have a body.
  HandleFates(link::Linker &Link, const ir::Function &Owner)
      : Link(Link), Owner(Owner),
        Text(link::readHandles(*Owner.Body, Owner.ParameterCount)) {}

  /// Whether the mention does that, itself or through the copy or the callee
  /// that it leads to.
  [[nodiscard]] bool mayDo(link::HandleUse::Kind How,
                           const link::HandleMention &Mention) const;
  /// The mentions of the same local that may concern the handle which `Made`
  /// puts there. `Made` is one of `Text.Mentions`.
  [[nodiscard]] llvm::SmallVector<const link::HandleMention *>
  mentionsAfter(const link::HandleMention &Made) const;
  /// Whether any of those may do that.
  [[nodiscard]] bool mayFollow(link::HandleUse::Kind How,
                               const link::HandleMention &Made) const;
  /// Whether the holder is a named variable that ends with the function.
  [[nodiscard]] bool isLocal(const link::HandleMention &Mention) const;
  /// Whether all the code that can run with the function is in view.
  [[nodiscard]] bool isInClosedProgram() const;

  [[nodiscard]] Ancestry ancestryOf(const link::HandleMention &Mention) const {
    return {*Mention.Site, Nested ? *Nested : Nested.emplace(Owner)};
  }

  link::Linker &Link;
  const ir::Function &Owner;
  const link::HandleText Text;

private:
  mutable std::optional<Nesting> Nested;
};

} // namespace mpitidy::analysis

#endif
