// The lines and columns behind the byte offsets of diagnostics.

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

/// `End` is the first byte after it.
struct Span {
  Position Begin;
  Position End;
};

/// Its lines end at line feeds alone, as Git's do.
class SourceFile {
public:
  explicit SourceFile(std::string Content);

  llvm::StringRef text() const { return Text; }
  size_t lineCount() const { return LineStarts.size(); }
  /// With no line end, and no byte order mark.
  llvm::StringRef line(size_t Number) const;
  /// A line as UTF-8 with no white space, which indenting does not change.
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

/// Reads each file when it is first asked for, so it must come before any fix.
class SourceFiles {
public:
  SourceFiles() = default;
  /// `Texts` must outlive this.
  explicit SourceFiles(const frontend::Overlay &Texts) : Texts(&Texts) {}

  /// Empty if it cannot be read.
  const SourceFile &operator[](llvm::StringRef File);

  /// From a message's caret to the end of its range, or else of its line.
  Span span(const clang::tooling::DiagnosticMessage &Message);
  /// The source that the messages cover, one after another, without white
  /// space.
  std::string
  code(llvm::ArrayRef<const clang::tooling::DiagnosticMessage *> Messages);

private:
  const frontend::Overlay *Texts = nullptr;
  std::map<std::string, SourceFile, std::less<>> Files;
};

/// The same for a line however it is indented or spaced.
std::string withoutSpace(llvm::StringRef Line);

} // namespace mpitidy::tool

#endif
