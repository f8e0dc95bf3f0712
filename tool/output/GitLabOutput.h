// Writes a Code Quality report for GitLab.

#ifndef MPITIDY_TOOL_OUTPUT_GITLABOUTPUT_H
#define MPITIDY_TOOL_OUTPUT_GITLABOUTPUT_H

#include "tool/output/Report.h"

namespace mpitidy::tool {

void printGitLab(const Report &Run, llvm::raw_ostream &Out);

} // namespace mpitidy::tool

#endif
