// Writes the workflow commands that GitHub Actions shows as annotations.

#ifndef MPITIDY_TOOL_OUTPUT_GITHUBOUTPUT_H
#define MPITIDY_TOOL_OUTPUT_GITHUBOUTPUT_H

#include "tool/output/Report.h"

namespace mpitidy::tool {

void printGitHub(const Report &Run, llvm::raw_ostream &Out);

} // namespace mpitidy::tool

#endif
