// Keeps a report from replacing a file that the user cannot get back.

#ifndef MPITIDY_TOOL_OUTPUTGUARD_H
#define MPITIDY_TOOL_OUTPUTGUARD_H

#include "tool/CommandLine.h"
#include "tool/Outcome.h"

namespace mpitidy::tool {

/// Fails if an output is named like an input, reads like one, or is one that
/// the command line names.
llvm::Error guardOutputs(const CommandLine &Call);

/// Fails if a unit has read an output. An included file may have any name.
llvm::Error guardOutputs(const CommandLine &Call,
                         llvm::ArrayRef<Outcome> Outcomes);

} // namespace mpitidy::tool

#endif
