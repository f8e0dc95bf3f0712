// What the analysis of one document tells the server, in the terms of the
// protocol.

#ifndef MPITIDY_TOOL_LSP_ANSWER_H
#define MPITIDY_TOOL_LSP_ANSWER_H

#include "llvm/Support/LSP/Protocol.h"

#include <map>

namespace mpitidy::tool {

struct QuickFix {
  std::string Title;
  /// Whether `--fix` would apply it.
  bool IsPreferred = false;
  llvm::lsp::WorkspaceEdit Edit;
  /// The digest of each edited file that is not open, by its real path.
  std::map<std::string, std::string> OnDisk;
};

/// A finding, or a notice of what was not checked.
struct Mark {
  /// A real path.
  std::string File;
  llvm::lsp::Diagnostic Shown;
  /// Empty for a notice.
  std::string Check;
  std::vector<QuickFix> Fixes;
};

struct Answer {
  std::vector<Mark> Marks;
  /// The real paths of the user's files that the document's own units read,
  /// and of all that are in view. Both are sorted.
  std::vector<std::string> Read;
  std::vector<std::string> InView;
  /// Whether an answer with more fixes is to follow.
  bool AwaitsReview = false;
  /// Whether findings that need a caller in another file may follow too.
  bool AwaitsCallers = false;
};

/// Makes an answer one line of text, and reads it back.
std::string encode(const Answer &Given);
llvm::Expected<Answer> decodeAnswer(llvm::StringRef Line);

/// A notice on the first line of a file.
Mark noticeOn(std::string File, const llvm::Twine &Message,
              llvm::lsp::DiagnosticSeverity Severity);
/// The notice for a file that could not be checked at all.
Mark failureOn(std::string File, const llvm::Twine &Why);

} // namespace mpitidy::tool

#endif
