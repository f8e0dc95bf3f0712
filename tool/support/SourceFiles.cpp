#include "tool/support/SourceFiles.h"

#include "tool/support/Escaping.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace mpitidy::tool {

static constexpr StringLiteral ByteOrderMark = "\xEF\xBB\xBF";

std::string withoutSpace(StringRef Line) {
  std::string Code = validUtf8(Line);
  std::erase_if(Code, isSpace);
  return Code;
}

SourceFile::SourceFile(std::string Content) : Text(std::move(Content)) {
  LineStarts.push_back(text().starts_with(ByteOrderMark) ? ByteOrderMark.size()
                                                         : 0);
  for (auto [Offset, Byte] : enumerate(Text))
    if (Byte == '\n')
      LineStarts.push_back(Offset + 1);
  for (size_t Number = 1; Number <= lineCount(); ++Number)
    Code.push_back(withoutSpace(line(Number)));
}

StringRef SourceFile::line(size_t Number) const {
  return text().substr(LineStarts[Number - 1]).split('\n').first.rtrim('\r');
}

Position SourceFile::position(size_t Offset) const {
  Offset = std::clamp(Offset, LineStarts.front(), Text.size());
  size_t Line = upper_bound(LineStarts, Offset) - LineStarts.begin();
  StringRef Before = text().slice(LineStarts[Line - 1], Offset);
  SmallVector<UTF16> Units;
  convertUTF8ToUTF16String(validUtf8(Before), Units);
  return {Offset, Line, Before.size() + 1, Units.size() + 1};
}

const SourceFile &SourceFiles::operator[](StringRef File) {
  if (auto Known = Files.find(File); Known != Files.end())
    return Known->second;
  if (Texts && Texts->contains(File.str()))
    return Files.try_emplace(File.str(), Texts->at(File.str()).value_or(""))
        .first->second;
  ErrorOr<std::unique_ptr<MemoryBuffer>> Text = MemoryBuffer::getFile(File);
  return Files.try_emplace(File.str(), Text ? (*Text)->getBuffer().str() : "")
      .first->second;
}

Span SourceFiles::span(const clang::tooling::DiagnosticMessage &Message) {
  const SourceFile &File = (*this)[Message.FilePath];
  size_t Caret = Message.FileOffset;
  for (const clang::tooling::FileByteRange &Range : Message.Ranges)
    if (size_t End = Range.FileOffset + Range.Length;
        Range.FilePath == Message.FilePath && Range.FileOffset <= Caret &&
        Caret < End)
      return File.span(Caret, End - Caret);
  StringRef Rest = File.text().substr(Caret);
  return File.span(Caret, std::min(Rest.find_first_of("\r\n"), Rest.size()));
}

std::string SourceFiles::code(
    ArrayRef<const clang::tooling::DiagnosticMessage *> Messages) {
  SmallVector<std::string> Parts;
  for (const clang::tooling::DiagnosticMessage *Each : Messages) {
    Span Place = span(*Each);
    Parts.push_back(withoutSpace((*this)[Each->FilePath].text().slice(
        Place.Begin.Offset, Place.End.Offset)));
  }
  return join(Parts, ";");
}

} // namespace mpitidy::tool
