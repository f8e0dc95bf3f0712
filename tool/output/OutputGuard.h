// Keeps a report from replacing a file that the user cannot get back.

#ifndef MPITIDY_TOOL_OUTPUT_OUTPUTGUARD_H
#define MPITIDY_TOOL_OUTPUT_OUTPUTGUARD_H

#include "tool/options/CommandLine.h"

#include "llvm/Support/Error.h"

namespace mpitidy::tool {

/// Fails if an output holds anything that mpi-tidy did not write, or is a file
/// that the command line names for another purpose.
llvm::Error guardOutputs(const CommandLine &Args);

} // namespace mpitidy::tool

#endif
