// Turns byte offsets into the positions of the Language Server Protocol.

#ifndef MPITIDY_TOOL_LSP_LINES_H
#define MPITIDY_TOOL_LSP_LINES_H

#include "llvm/Support/LSP/Protocol.h"

namespace mpitidy::tool {

/// Lines count from 0, and end at LF, CRLF or a lone CR. Columns count UTF-16
/// code units.
class Lines {
public:
  /// `Text` must outlive this object.
  explicit Lines(llvm::StringRef Text);

  llvm::StringRef text() const { return Text; }
  int count() const { return static_cast<int>(Starts.size()); }
  /// The line without its end.
  llvm::StringRef line(int Number) const;
  /// All the text above the line.
  llvm::StringRef above(int Number) const {
    return Text.take_front(Starts[Number]);
  }
  /// An offset beyond the end stands for the end.
  llvm::lsp::Position position(size_t Offset) const;

private:
  llvm::StringRef Text;
  std::vector<size_t> Starts{0};
};

} // namespace mpitidy::tool

#endif
