// Prints diagnostics as clang-tidy does.

#ifndef MPITIDY_TOOL_OUTPUT_TEXTOUTPUT_H
#define MPITIDY_TOOL_OUTPUT_TEXTOUTPUT_H

#include "tool/output/Report.h"

namespace mpitidy::tool {

/// Pictures are drawn only if `Out` is a terminal.
void printText(const Report &Run, llvm::raw_ostream &Out, bool UseColor);

} // namespace mpitidy::tool

#endif
