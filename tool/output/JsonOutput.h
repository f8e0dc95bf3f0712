// Writes the JSON that docs/formats.md describes.

#ifndef MPITIDY_TOOL_OUTPUT_JSONOUTPUT_H
#define MPITIDY_TOOL_OUTPUT_JSONOUTPUT_H

#include "tool/output/Report.h"

namespace mpitidy::tool {

void printJson(const Report &Run, llvm::raw_ostream &Out);

} // namespace mpitidy::tool

#endif
