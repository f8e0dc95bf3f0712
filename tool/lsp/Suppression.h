// Writes the NOLINT comment for a finding.

#ifndef MPITIDY_TOOL_LSP_SUPPRESSION_H
#define MPITIDY_TOOL_LSP_SUPPRESSION_H

#include "tool/lsp/Lines.h"

namespace mpitidy::tool {

/// The edits that silence `Check` on a line of `Text`. They add whole lines, or
/// a name to a comment that is there. The language is that of the file named
/// `Source`, which is the one that includes the text if that is a header.
std::vector<llvm::lsp::TextEdit> suppress(llvm::StringRef Check, int Line,
                                          const Lines &Text,
                                          llvm::StringRef Source);

} // namespace mpitidy::tool

#endif
