// Moves the diagnostics of a preprocessed source to its originals.

#ifndef MPITIDY_TOOL_PREPROCESSED_RELOCATION_H
#define MPITIDY_TOOL_PREPROCESSED_RELOCATION_H

#include "tool/preprocessed/Copy.h"
#include "tool/results/LintResult.h"

namespace mpitidy::tool {

/// `NOLINT` and the header filter apply in the originals. Fixes are dropped,
/// because an original has macros and arms of `#if` that the copy does not
/// show.
void relocate(LintResult &Result, const Unit &Source, PreprocessedCopy &Copy);

} // namespace mpitidy::tool

#endif
