// Chooses the fixes that can be applied together, and applies them.

#ifndef MPITIDY_TOOL_FIXES_FIXES_H
#define MPITIDY_TOOL_FIXES_FIXES_H

#include "tool/options/CommandLine.h"
#include "tool/results/LintResult.h"
#include "tool/support/Console.h"

namespace mpitidy::tool {

struct FileFix {
  std::string Original;
  EditSet Edits;

  /// Returns the original text from `Begin` to `End`, with the edits in that
  /// range applied.
  std::string edited(size_t Begin, size_t End) const;
};

struct Fixes {
  /// The edits of each file, by its real path.
  std::map<std::string, FileFix> Files;
  size_t FindingsFixed = 0;
};

/// Takes all of a finding's edits or none. An edit that several findings share
/// is taken once. Tells `Out` why a fix is left out.
Fixes chooseFixes(const LintResult &Linted, const CommandLine &Args,
                  Console &Out);

/// Writes the fixed files. If the disk is full no file changes, and after an
/// interrupt either all have changed or none.
llvm::Error applyFixes(const Fixes &Chosen);

} // namespace mpitidy::tool

#endif
