// What the editor shows: the marks of all answers, file by file.

#ifndef MPITIDY_TOOL_LSP_BOARD_H
#define MPITIDY_TOOL_LSP_BOARD_H

#include "tool/lsp/Scheduler.h"

#include <set>

namespace mpitidy::tool {

/// A mark, with the document whose analysis has made it.
struct Posted {
  const Mark *What;
  const std::string *Source;
};

/// The analysis of a source may mark other files too, such as its headers. All
/// paths are real paths.
class Board {
public:
  Board(const Documents &Open, const Scheduler &Answers)
      : Open(Open), Answers(Answers) {}

  /// The current marks on a file, each once, with those of its own analysis
  /// first.
  std::vector<Posted> marksOn(const std::string &File) const;
  /// The protocol's diagnostic for a mark. It refers to the mark's URIs.
  llvm::json::Value diagnosticOf(const Mark &Made) const;

  /// The parameters of each `publishDiagnostics` that is due, after the answer
  /// for `Source` has changed or gone.
  std::vector<llvm::json::Value> update(const std::string &Source);
  /// Takes back what was published for a document that is about to close.
  llvm::json::Value clear(const std::string &File);

  /// If the editor cannot show related information, notes go into the message.
  bool ShowsNotes = false;

private:
  const Documents &Open;
  const Scheduler &Answers;
  /// The files that each document's last answer has marked.
  std::map<std::string, std::set<std::string>> MarkedBy;
  /// The JSON that was last sent for each file.
  std::map<std::string, std::string> Published;
};

} // namespace mpitidy::tool

#endif
