// Prints diagnostics as clang-tidy does.

#ifndef MPITIDY_TOOL_OUTPUT_TEXTOUTPUT_H
#define MPITIDY_TOOL_OUTPUT_TEXTOUTPUT_H

#include "tool/output/Report.h"

namespace mpitidy::tool {

/// Pictures are drawn on a terminal, and with colour.
void printText(const Report &Run, llvm::raw_ostream &Out, bool UseColor);

} // namespace mpitidy::tool

#endif
