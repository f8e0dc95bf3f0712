// The files that are open in the editor.

#ifndef MPITIDY_TOOL_LSP_DOCUMENT_H
#define MPITIDY_TOOL_LSP_DOCUMENT_H

#include "tool/units/PreambleStore.h"

#include "llvm/Support/LSP/Protocol.h"

#include <map>

namespace mpitidy::tool {

struct Document {
  /// The editor's name for it, which may lead through a symbolic link.
  llvm::lsp::URIForFile Uri;
  std::int64_t Version = 0;
  std::string Text;
  PreambleStore Preamble;
};

/// The open documents by their real paths.
using Documents = std::map<std::string, Document>;

/// The URI under which the editor knows the file at a real path.
inline llvm::lsp::URIForFile uriOf(const std::string &File,
                                   const Documents &Open) {
  const auto Found = Open.find(File);
  return Found != Open.end()
             ? Found->second.Uri
             : llvm::cantFail(llvm::lsp::URIForFile::fromFile(File));
}

} // namespace mpitidy::tool

#endif
