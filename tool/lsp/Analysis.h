// Lints one document as the command line would lint its file.

#ifndef MPITIDY_TOOL_LSP_ANALYSIS_H
#define MPITIDY_TOOL_LSP_ANALYSIS_H

#include "tool/lsp/Answer.h"
#include "tool/lsp/Document.h"
#include "tool/options/CommandLine.h"

namespace mpitidy::tool {

/// Lints the open document at the real path `File`, with the text of all open
/// documents in place of the disk. An answer is given before each stage that
/// may be slow, which are the checks of callers and the review of fixes, and at
/// the end.
void analyseDocument(const std::string &File, const Documents &Open,
                     CommandLine Args,
                     llvm::function_ref<void(const Answer &)> Give);

} // namespace mpitidy::tool

#endif
