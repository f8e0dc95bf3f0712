// Answers the requests about a place in a document.

#ifndef MPITIDY_TOOL_LSP_ACTIONS_H
#define MPITIDY_TOOL_LSP_ACTIONS_H

#include "tool/lsp/Board.h"

namespace mpitidy::tool {

/// The findings on the file that touch the range.
std::vector<Posted> findingsAt(const Board &Shown, const std::string &File,
                               const llvm::lsp::Range &Where);

/// The quick fixes of the findings, and then an action to suppress each.
llvm::json::Value codeActions(const Board &Shown, const Document &Edited,
                              llvm::ArrayRef<Posted> Findings);

/// The pages of the findings' checks, or null if there is no finding.
llvm::json::Value hover(llvm::ArrayRef<Posted> Findings);

} // namespace mpitidy::tool

#endif
