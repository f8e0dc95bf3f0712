// Keeps track of the `#if` arms around a place in a file.

#ifndef MPITIDY_TOOL_BRIDGE_FIXES_CONDITIONALS_H
#define MPITIDY_TOOL_BRIDGE_FIXES_CONDITIONALS_H

#include "tool/bridge/fixes/Outline.h"

namespace mpitidy::tool {

class Conditionals {
public:
  enum class Step : std::uint8_t { None, Opens, Turns, Closes };

  /// `Directive` has the tokens after the `#`, and `Rest` those after its end.
  Step read(llvm::ArrayRef<RawToken> Directive, llvm::ArrayRef<RawToken> Rest);
  [[nodiscard]] Conditions current() const;

private:
  struct Group {
    /// The earlier arms' tests have failed.
    Conditions Passed;
    Conditions Holds;
    Conditions Fails;
  };
  std::vector<Group> Open;
};

/// Whether no build meets both.
bool contradict(const Conditions &Left, const Conditions &Right);

} // namespace mpitidy::tool

#endif
