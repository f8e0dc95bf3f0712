// Tells what mpi-tidy has written from any other file.

#ifndef MPITIDY_TOOL_OUTPUT_OWNOUTPUT_H
#define MPITIDY_TOOL_OUTPUT_OWNOUTPUT_H

#include "llvm/ADT/StringRef.h"

namespace mpitidy::tool {

/// Whether the text is a report in any format, a patch, exported fixes or a
/// baseline. An empty text is a report without findings.
bool isOwnOutput(llvm::StringRef Text);

} // namespace mpitidy::tool

#endif
