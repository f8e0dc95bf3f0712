// Writes one page that needs no other file: the files of tool/output/page, and
// the run's data as JSON.

#ifndef MPITIDY_TOOL_OUTPUT_HTMLOUTPUT_H
#define MPITIDY_TOOL_OUTPUT_HTMLOUTPUT_H

#include "tool/output/Report.h"

namespace mpitidy::tool {

void printHtml(const Report &Run, llvm::raw_ostream &Out);

/// Whether the text begins as such a page does.
bool isHtmlReport(llvm::StringRef Text);

} // namespace mpitidy::tool

#endif
