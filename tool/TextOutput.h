// Prints diagnostics as clang-tidy does.

#ifndef MPITIDY_TOOL_TEXTOUTPUT_H
#define MPITIDY_TOOL_TEXTOUTPUT_H

#include "tool/Outcome.h"

namespace mpitidy::tool {

/// Reads the snippets from the files, so it must come before any fix. Pictures
/// are drawn only if `Out` is a terminal.
void printDiagnostics(llvm::ArrayRef<Diagnostic> Diagnostics,
                      llvm::raw_ostream &Out, bool UseColor);

} // namespace mpitidy::tool

#endif
