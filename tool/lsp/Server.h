// The language server of `--lsp`.

#ifndef MPITIDY_TOOL_LSP_SERVER_H
#define MPITIDY_TOOL_LSP_SERVER_H

#include "tool/options/CommandLine.h"

namespace mpitidy::tool {

/// Speaks the Language Server Protocol on standard input and output. Returns
/// whether the editor has asked for a shutdown before it left.
bool serveEditor(const CommandLine &Args);

} // namespace mpitidy::tool

#endif
