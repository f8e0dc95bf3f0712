#include "tool/languages/LineMarkers.h"

#include "tool/support/RewrittenFiles.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <fstream>

using namespace llvm;

namespace mpitidy::tool {
namespace {

/// `# 12 "name" 1 3` or `#line 12 "name"`.
struct Marker {
  unsigned Number = 0;
  std::string Name;
  bool Enters = false;
  bool Returns = false;
  bool IsSystem = false;
};

} // namespace

/// Takes a name up to its closing quote. Clang writes bytes that are not ASCII
/// in octal.
static std::string consumeName(StringRef &Text) {
  constexpr size_t Digits = 3;
  std::string Name;
  while (!Text.empty() && !Text.consume_front("\"")) {
    unsigned char Byte = 0;
    if (Text.consume_front("\\") && Text.size() >= Digits &&
        !Text.take_front(Digits).getAsInteger(8, Byte)) {
      Name += static_cast<char>(Byte);
      Text = Text.drop_front(Digits);
    } else {
      Name += Text.take_front();
      Text = Text.substr(1);
    }
  }
  return Name;
}

static std::optional<Marker> parseMarker(StringRef Line) {
  Marker Found;
  if (!Line.consume_front("#"))
    return std::nullopt;
  Line = Line.ltrim();
  Line.consume_front("line");
  Line = Line.ltrim();
  if (Line.consumeInteger(10, Found.Number))
    return std::nullopt;
  Line = Line.ltrim();
  if (Line.consume_front("\""))
    Found.Name = consumeName(Line);
  Found.Enters = Line.contains('1');
  Found.Returns = Line.contains('2');
  Found.IsSystem = Line.contains('3');
  return Found;
}

static bool isFirstLineMarker(StringRef Text) {
  std::optional<Marker> First = parseMarker(Text.ltrim().split('\n').first);
  return First && !First->Name.empty();
}

bool beginsWithMarker(StringRef Path) {
  if (!sys::fs::is_regular_file(Path))
    return false;
  char Start[64] = {};
  std::ifstream(Path.str()).read(Start, sizeof Start - 1);
  return isFirstLineMarker(Start);
}

bool isPreprocessed(StringRef Path) {
  return beginsWithMarker(Path) || Path.ends_with(".i") ||
         Path.ends_with(".ii");
}

Markers::Markers(StringRef Copy) : Inclusions(1) {
  // Only GCC's form says when a file is entered and left.
  bool HasFlags = Copy.contains("\" 1\n") || Copy.contains("\" 1 3") ||
                  Copy.contains("\" 1\r");
  std::vector<unsigned> Open = {0};
  auto CloseTo = [&](size_t Depth, size_t Offset) {
    for (; Open.size() > Depth; Open.pop_back())
      Inclusions[Open.back()].End = Offset;
  };
  unsigned Number = 1;
  for (StringRef Text : split(Copy, '\n')) {
    std::optional<Marker> Next = parseMarker(Text);
    Lines.push_back({Text, Next.has_value(), Open.back(), Number++});
    if (!Next)
      continue;
    Number = Next->Number;
    if (MainName.empty())
      MainName = Next->Name;
    if (StringRef(Next->Name).ends_with("//")) {
      Folder = Next->Name;
      continue;
    }
    if (Next->Name.empty() || (!Next->Enters && !Next->Returns &&
                               Next->Name == Inclusions[Open.back()].Name))
      continue;
    size_t Offset = Text.begin() - Copy.begin();
    auto Outer = std::find_if(Open.rbegin() + 1, Open.rend(), [&](unsigned At) {
      return Inclusions[At].Name == Next->Name;
    });
    if (!Next->Enters && Outer != Open.rend()) {
      CloseTo(Open.rend() - Outer, Offset);
      continue;
    }
    if (HasFlags && !Next->Enters)
      CloseTo(std::max<size_t>(Open.size() - 1, 1), Offset);
    StringRef Name = Next->Name;
    bool IsSystem = HasFlags ? Next->IsSystem && Next->Enters
                             : Name.starts_with("/usr/include/") ||
                                   Name.starts_with("/usr/lib");
    Open.push_back(Inclusions.size());
    Inclusions.push_back({Next->Name, IsSystem, Offset});
  }
  CloseTo(0, Copy.size());
}

static std::string restoreMpifInclude(StringRef Copy) {
  // This line is valid in both fixed and free form.
  constexpr StringRef Include = "      include 'mpif.h'\n";
  std::string Text = Copy.str();
  if (!isFirstLineMarker(Copy))
    return Text;
  for (const Inclusion &Each : Markers(Copy).Inclusions)
    if (size_t Size = Each.End - Each.Begin;
        sys::path::filename(Each.Name) == "mpif.h" && Size > Include.size())
      Text.replace(Each.Begin, Size,
                   Include.str() + std::string(Size - Include.size(), '\n'));
  return Text;
}

IntrusiveRefCntPtr<vfs::FileSystem>
restoreMpifIncludes(IntrusiveRefCntPtr<vfs::FileSystem> Files) {
  return rewriteFiles(std::move(Files), restoreMpifInclude);
}

} // namespace mpitidy::tool
