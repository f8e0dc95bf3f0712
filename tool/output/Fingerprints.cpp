#include "tool/output/Fingerprints.h"

#include "tool/support/Digest.h"
#include "tool/support/Escaping.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace mpitidy::tool {

std::vector<std::string> fingerprints(const Report &Run) {
  std::vector<std::string> All;
  StringMap<size_t> Repeats;
  for (const Diagnostic &Found : Run.Diagnostics) {
    const SourceFile &File = Run.Sources[Found.Message.FilePath];
    Position At = File.position(Found.Message.FileOffset);
    size_t TwinsAbove = count_if(seq<size_t>(1, At.Line), [&](size_t Line) {
      return File.code(Line) == File.code(At.Line);
    });
    std::string Place = digest(
        {Found.DiagnosticName, projectPath(Found.Message.FilePath),
         File.code(At.Line), utostr(TwinsAbove),
         withoutSpace(File.line(At.Line).take_front(At.ByteColumn - 1))});
    if (!Found.callers().empty())
      Place = digest({Place, Run.Sources.code(Found.callers())});
    // The calls in one macro share a place.
    All.push_back(digest({Place, utostr(Repeats[Place]++)}));
  }
  return All;
}

/// Each hash is a polynomial over a window of UTF-16 units from the line's
/// start, without spaces and tabs, followed by a count of the lines so far with
/// that value.
std::vector<std::string> gitHubLineHashes(const SourceFile &File) {
  constexpr size_t Window = 100;
  constexpr std::uint64_t Base = 37;
  constexpr UTF16 EndOfFile = 0xFFFF;

  SmallVector<UTF16> Units;
  std::vector<size_t> Starts;
  for (StringRef Line : split(File.text(), '\n')) {
    Starts.push_back(Units.size());
    Line.consume_back("\r");
    SmallVector<UTF16> Wide;
    convertUTF8ToUTF16String(validUtf8(Line), Wide);
    copy_if(Wide, std::back_inserter(Units),
            [](UTF16 Unit) { return Unit != ' ' && Unit != '\t'; });
    Units.push_back('\n');
  }
  Units.back() = EndOfFile;
  Units.append(Window, 0);

  std::vector<std::string> Hashes;
  std::map<std::uint64_t, size_t> Seen;
  for (size_t Start : Starts) {
    std::uint64_t Hash = 0;
    for (UTF16 Unit : ArrayRef(Units).slice(Start, Window))
      Hash = Hash * Base + Unit;
    Hashes.push_back(utohexstr(Hash, /*LowerCase=*/true) + ":" +
                     utostr(++Seen[Hash]));
  }
  return Hashes;
}

} // namespace mpitidy::tool
