// Finds the headers of CUDA or HIP that a file is compiled with.

#ifndef MPITIDY_TOOL_COMMANDS_GPUTOOLKITS_H
#define MPITIDY_TOOL_COMMANDS_GPUTOOLKITS_H

#include "tool/commands/CompilerFlags.h"

namespace mpitidy::tool {

/// With these, Clang parses CUDA and HIP once, and needs only headers.
inline constexpr const char *HostSideFlags[] = {"--cuda-host-only",
                                                "-nogpulib"};

/// Adds the flags that select the toolkit. If the file needs one and none is
/// installed, sets its `OtherLanguage`. No program is run.
void addGpuToolkit(ParseFlags &Own);

} // namespace mpitidy::tool

#endif
