#include "lib/frontend/flang/reader/Locator.h"

namespace mpitidy::fortran {

const SourceText &Locator::textOfFile(const parser::SourceFile &File) {
  const SourceText *&Known = Files[&File];
  if (!Known)
    Known = &Texts.get(File.path());
  return *Known;
}

static std::vector<unsigned> findLineStarts(llvm::StringRef Bytes) {
  std::vector<unsigned> Starts(
      1, Bytes.starts_with(ByteOrderMark) ? ByteOrderMark.size() : 0);
  for (unsigned At = 0; At < Bytes.size(); ++At)
    if (Bytes[At] == '\n')
      Starts.push_back(At + 1);
  return Starts;
}

ir::Position Locator::position(parser::Provenance At) {
  const parser::AllSources &All = Cooked.allSources();
  std::size_t Offset = 0;
  const parser::SourceFile *File = All.GetSourceFile(At, &Offset);
  if (!File)
    return 0;
  const SourceText &Text = textOfFile(*File);
  // Flang drops carriage returns and a byte order mark, so it counts by line.
  auto [Known, IsNew] = LineStarts.try_emplace(&Text);
  if (IsNew)
    Known->second = findLineStarts(Text.Bytes);
  parser::SourcePosition Place = File->GetSourcePosition(Offset);
  auto Line = static_cast<std::size_t>(Place.trueLineNumber - 1);
  if (Line >= Known->second.size())
    return 0;
  Offset = std::min<std::size_t>(Known->second[Line] + Place.column - 1,
                                 Text.Bytes.size());
  return (Text.First + Offset) |
         (All.GetReplacedProvenance(At) == At ? 0 : InMacro);
}

ir::Range Locator::range(parser::CharBlock Source) {
  llvm::StringRef Text = textOf(Source).trim();
  if (Text.empty())
    return {};
  auto At = [&](const char *Character) -> ir::Position {
    auto Origin = Cooked.GetProvenanceRange(parser::CharBlock(Character, 1));
    return Origin ? position(Origin->start()) : 0;
  };
  ir::Position Begin = At(Text.begin());
  ir::Position End = At(Text.end() - 1);
  return {Begin, End ? End : Begin | InMacro};
}

const SourceText *Locator::fileAt(const char *Character) {
  auto Origin = Cooked.GetProvenanceRange(parser::CharBlock(Character, 1));
  const parser::SourceFile *File =
      Origin ? Cooked.allSources().GetSourceFile(Origin->start()) : nullptr;
  return File ? &textOfFile(*File) : nullptr;
}

llvm::StringRef Locator::text(parser::CharBlock Source) {
  ir::Range Where = range(Source);
  if (!Where || ((Where.Begin | Where.End) & InMacro))
    return "";
  const SourceText *In = fileAt(textOf(Source).ltrim().begin());
  if (!In || !In->holds(Where.End))
    return "";
  return llvm::StringRef(In->Bytes).slice(In->offsetOf(Where.Begin),
                                          In->offsetOf(Where.End) + 1);
}

bool Locator::isInBindings(parser::CharBlock Source) {
  const SourceText *In = fileAt(Source.begin());
  return In && In->IsBinding;
}

} // namespace mpitidy::fortran
