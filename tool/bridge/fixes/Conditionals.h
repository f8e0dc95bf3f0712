// Keeps track of the `#if` arms around a place in a file.

#ifndef MPITIDY_TOOL_BRIDGE_FIXES_CONDITIONALS_H
#define MPITIDY_TOOL_BRIDGE_FIXES_CONDITIONALS_H

#include "tool/bridge/fixes/Outline.h"

namespace mpitidy::tool {

class Conditionals {
public:
  enum class Step : std::uint8_t { None, Opens, NextArm, Closes };

  /// Reads one directive and says how it changes the open conditionals.
  /// `Directive` has the tokens after the `#`, and `Rest` those after the
  /// directive.
  Step read(llvm::ArrayRef<RawToken> Directive, llvm::ArrayRef<RawToken> Rest);
  [[nodiscard]] Conditions current() const;

private:
  /// One open `#if`, with all its arms so far.
  struct Group {
    /// What follows from the failure of the earlier arms' tests.
    Conditions Passed;
    /// What follows if the current arm's test holds, and if it fails.
    Conditions Holds;
    Conditions Fails;
  };
  std::vector<Group> Open;
};

/// Whether no build can meet both sets of conditions.
bool contradict(const Conditions &Left, const Conditions &Right);

} // namespace mpitidy::tool

#endif
