// Turns the byte offsets of diagnostics into lines and columns.

#ifndef MPITIDY_TOOL_SUPPORT_SOURCEFILES_H
#define MPITIDY_TOOL_SUPPORT_SOURCEFILES_H

#include "lib/frontend/Overlay.h"

#include "clang/Tooling/Core/Diagnostic.h"

#include <map>

namespace mpitidy::tool {

/// Lines and columns count from 1.
struct Position {
  size_t Offset = 0;
  size_t Line = 1;
  size_t ByteColumn = 1;
  size_t Utf16Column = 1;
};

/// A range of text. `End` is the first byte after the range.
struct Span {
  Position Begin;
  Position End;
};

/// The text of a file. As in Git, only a line feed ends a line.
class SourceFile {
public:
  explicit SourceFile(std::string Content);

  llvm::StringRef text() const { return Text; }
  size_t lineCount() const { return LineStarts.size(); }
  /// The text of a line, without its line end or a byte order mark.
  llvm::StringRef line(size_t Number) const;
  /// A line as valid UTF-8 without white space, so that indenting does not
  /// change the result.
  const std::string &code(size_t Number) const { return Code[Number - 1]; }

  /// An offset beyond the end, in a file that has shrunk, stands for the end.
  Position position(size_t Offset) const;
  Span span(size_t Offset, size_t Length) const {
    return {position(Offset), position(Offset + Length)};
  }

private:
  std::string Text;
  std::vector<size_t> LineStarts;
  std::vector<std::string> Code;
};

/// Reads each file when it is first asked for, so it must be used before any
/// fix is applied.
class SourceFiles {
public:
  SourceFiles() = default;
  /// Prefers the overlay to the disk. `Texts` must outlive this object.
  explicit SourceFiles(const frontend::Overlay &Texts) : Texts(&Texts) {}

  /// Returns an empty text for a file that cannot be read.
  const SourceFile &operator[](llvm::StringRef File);

  /// The text from a message's caret to the end of its range, or else to the
  /// end of its line.
  Span span(const clang::tooling::DiagnosticMessage &Message);
  /// The source that the messages cover, one after another, without white
  /// space.
  std::string
  code(llvm::ArrayRef<const clang::tooling::DiagnosticMessage *> Messages);

private:
  const frontend::Overlay *Texts = nullptr;
  std::map<std::string, SourceFile, std::less<>> Files;
};

/// Removes all white space, and makes the text valid UTF-8.
std::string withoutSpace(llvm::StringRef Line);

} // namespace mpitidy::tool

#endif
