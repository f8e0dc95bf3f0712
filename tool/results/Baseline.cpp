#include "tool/results/Baseline.h"

#include "tool/support/Digest.h"
#include "tool/support/Escaping.h"
#include "tool/support/Paths.h"
#include "tool/support/Writing.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace mpitidy::tool {

static constexpr StringLiteral FormatName = "mpi-tidy-baseline";
/// Raise the version when older releases would misread the file, and go on
/// reading every earlier version.
static constexpr std::int64_t FormatVersion = 1;
static constexpr size_t ContextLines = 2;

using Entry = Baseline::Entry;

static std::string folderOf(StringRef BaselineFile) {
  return realPath(sys::path::parent_path(absolutePath(BaselineFile)));
}

/// Hashes the nearest lines above and below the span that are not blank.
static std::string contextOf(const SourceFile &File, Span Place) {
  SmallVector<StringRef> Near;
  auto Gather = [&](auto Numbers) {
    size_t Wanted = Near.size() + ContextLines;
    for (size_t Number : Numbers)
      if (Near.size() < Wanted && !File.code(Number).empty())
        Near.push_back(File.code(Number));
    Near.resize(Wanted);
  };
  auto Above = seq<size_t>(1, Place.Begin.Line);
  Gather(reverse(Above));
  Gather(seq<size_t>(Place.End.Line + 1, File.lineCount() + 1));
  return digest(Near);
}

static Entry entryFor(const Diagnostic &Found, StringRef Folder,
                      SourceFiles &Sources) {
  const SourceFile &File = Sources[Found.Message.FilePath];
  Span Place = Sources.span(Found.Message);
  SmallVector<StringRef> Words;
  SplitString(File.text().slice(Place.Begin.Offset, Place.End.Offset), Words);
  return {validUtf8(relativePath(Found.Message.FilePath, Folder)),
          Found.DiagnosticName,
          validUtf8(join(Words, " ")),
          contextOf(File, Place),
          Sources.code(Found.callers()),
          validUtf8(Found.Message.Message)};
}

static Expected<std::vector<Entry>> readEntries(StringRef File) {
  ErrorOr<std::unique_ptr<MemoryBuffer>> Text = MemoryBuffer::getFile(File);
  if (!Text)
    return errorCodeToError(Text.getError());
  Expected<json::Value> Document = json::parse((*Text)->getBuffer());
  if (!Document)
    return Document.takeError();
  const json::Object *Top = Document->getAsObject();
  std::int64_t Version = Top ? Top->getInteger("version").value_or(0) : 0;
  if (Version < 1 || Top->getString("format") != FormatName)
    return createStringError("it was not written by --write-baseline");
  if (Version > FormatVersion)
    return createStringError("it has version " + Twine(Version) +
                             " and this release reads up to " +
                             Twine(FormatVersion) + "; use a newer mpi-tidy");

  const json::Array *Listed = Top->getArray("findings");
  if (!Listed)
    return createStringError("it has no array of findings");
  std::vector<Entry> Entries;
  json::Path::Root Root("findings");
  json::Path Array(Root);
  for (auto [Index, Value] : enumerate(*Listed)) {
    Entry &Read = Entries.emplace_back();
    json::ObjectMapper Fields(Value, Array.index(Index));
    if (!Fields || !Fields.map("file", Read.File) ||
        !Fields.map("check", Read.Check) || !Fields.map("code", Read.Code) ||
        !Fields.mapOptional("context", Read.Context) ||
        !Fields.mapOptional("callers", Read.Callers) ||
        !Fields.mapOptional("message", Read.Message))
      return Root.getError();
  }
  return Entries;
}

Expected<Baseline> Baseline::load(StringRef File) {
  Expected<std::vector<Entry>> Entries = readEntries(File);
  if (!Entries)
    return createStringError("cannot read the baseline '" + File +
                             "': " + toString(Entries.takeError()));
  Baseline Known;
  Known.Folder = folderOf(File);
  for (const Entry &Each : *Entries)
    Known.Unused[{Each.File, Each.Check, withoutSpace(Each.Code), Each.Callers}]
        .push_back(Each);
  return Known;
}

Error Baseline::write(StringRef File, ArrayRef<Diagnostic> Diagnostics,
                      SourceFiles &Sources, StaleTest IsStale) {
  const std::string Folder = folderOf(File);
  std::vector<Entry> All;
  for (const Diagnostic &Found : Diagnostics)
    if (Found.isFinding())
      All.push_back(entryFor(Found, Folder, Sources));
  // Reading a pipe would wait for a writer.
  if (std::optional Former = sys::fs::is_regular_file(File)
                                 ? expectedToOptional(load(File))
                                 : std::nullopt) {
    std::vector<Diagnostic> Current = Diagnostics;
    Former->removeKnown(Current, Sources);
    for (const std::vector<Entry> &Left : make_second_range(Former->Unused))
      copy_if(Left, std::back_inserter(All), [&](const Entry &Each) {
        return !IsStale(Former->describe(Each));
      });
  }
  std::ranges::stable_sort(All, {}, &Entry::File);

  json::Array Entries;
  for (const Entry &Each : All) {
    Entries.push_back(json::Object{{"file", Each.File},
                                   {"check", Each.Check},
                                   {"code", Each.Code},
                                   {"context", Each.Context},
                                   {"message", Each.Message}});
    if (!Each.Callers.empty())
      Entries.back().getAsObject()->try_emplace("callers", Each.Callers);
  }
  return writeNamedFile(File, [&](raw_ostream &Out) {
    json::OStream Json(Out, /*IndentSize=*/2);
    Json.object([&] {
      Json.attribute("format", FormatName);
      Json.attribute("version", FormatVersion);
      Json.attribute("findings", std::move(Entries));
    });
    Out << '\n';
  });
}

size_t Baseline::removeKnown(std::vector<Diagnostic> &Diagnostics,
                             SourceFiles &Sources) {
  auto Remove = [&](bool NeedsContext) {
    return std::erase_if(Diagnostics, [&](const Diagnostic &Found) {
      if (!Found.isFinding())
        return false;
      Entry Own = entryFor(Found, Folder, Sources);
      std::vector<Entry> &Left =
          Unused[{Own.File, Own.Check, withoutSpace(Own.Code), Own.Callers}];
      auto Match = NeedsContext
                       ? std::ranges::find(Left, Own.Context, &Entry::Context)
                       : Left.begin();
      if (Match == Left.end())
        return false;
      Left.erase(Match);
      return true;
    });
  };
  // If two faults are identical, the one with the recorded lines around it is
  // the old one.
  size_t InPlace = Remove(/*NeedsContext=*/true);
  return InPlace + Remove(/*NeedsContext=*/false);
}

Baseline::Leftover Baseline::describe(const Entry &Left) const {
  return {realPath(Left.File, Folder), Left.Check, withoutSpace(Left.Code)};
}

std::vector<Baseline::Leftover> Baseline::leftovers() const {
  std::vector<Leftover> All;
  for (const std::vector<Entry> &Left : make_second_range(Unused))
    for (const Entry &Each : Left)
      All.push_back(describe(Each));
  return All;
}

} // namespace mpitidy::tool
