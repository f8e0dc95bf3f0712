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

  /// The bytes of the original from `Begin` to `End`, with their edits.
  std::string edited(size_t Begin, size_t End) const;
};

struct Fixes {
  /// By real path.
  std::map<std::string, FileFix> Files;
  size_t FindingsFixed = 0;
};

/// Takes each finding's edits wholly or not at all, and an edit that several
/// findings share once. Tells `Out` why a fix is left out.
Fixes chooseFixes(const LintResult &Linted, const CommandLine &Call,
                  Console &Out);

/// A full disk changes no file, and an interrupt none or all.
llvm::Error applyFixes(const Fixes &Chosen);

} // namespace mpitidy::tool

#endif
