// Writes SARIF 2.1.0, as GitHub code scanning reads it.

#ifndef MPITIDY_TOOL_OUTPUT_SARIFOUTPUT_H
#define MPITIDY_TOOL_OUTPUT_SARIFOUTPUT_H

#include "tool/output/Report.h"

namespace mpitidy::tool {

void printSarif(const Report &Run, llvm::raw_ostream &Out);

} // namespace mpitidy::tool

#endif
