// Gives the review of fixes the text of a unit.

#include "tool/bridge/fixes/TextReview.h"

#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace mpitidy::tool {

/// Returns the user's files, the main one first. In clangd most headers are in
/// a precompiled preamble, so the loaded entries are searched too.
static std::vector<frontend::File> userFiles(const SourceManager &Sources) {
  llvm::MapVector<StringRef, StringRef> Texts;
  StringRef Main;
  auto Add = [&](const SrcMgr::SLocEntry &Entry) {
    if (!Entry.isFile() ||
        SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()) ||
        !Entry.getFile().getContentCache().OrigEntry)
      return;
    const SrcMgr::ContentCache &Content = Entry.getFile().getContentCache();
    if (auto Text = Content.getBufferOrNone(Sources.getDiagnostics(),
                                            Sources.getFileManager()))
      Texts.try_emplace(Content.OrigEntry->getName(), Text->getBuffer());
  };
  Add(Sources.getSLocEntry(Sources.getMainFileID()));
  if (!Texts.empty())
    Main = Texts.front().first;
  for (unsigned Index = 0; Index < Sources.local_sloc_entry_size(); ++Index)
    Add(Sources.getLocalSLocEntry(Index));
  for (unsigned Index = 0; Index < Sources.loaded_sloc_entry_size(); ++Index)
    Add(Sources.getLoadedSLocEntry(Index));

  // MPI's own headers are left out: their `#if` arms differ in text but mean
  // the same.
  StringRef MpiFolder;
  for (StringRef Path : llvm::make_first_range(Texts))
    if (llvm::sys::path::filename(Path) == "mpi.h")
      MpiFolder = Path.drop_back(StringRef("mpi.h").size());
  std::vector<frontend::File> Files;
  for (auto [Path, Text] : Texts)
    if (StringRef Rest = Path; Path == Main || MpiFolder.empty() ||
                               !Rest.consume_front(MpiFolder) ||
                               !Rest.contains("mpi"))
      Files.push_back({Path, Text});
  return Files;
}

/// Where the range is written, or else where its macro is used.
static std::optional<frontend::Span> locate(ir::Range Where,
                                            const Preprocessor &Parsed) {
  const SourceManager &Sources = Parsed.getSourceManager();
  CharSourceRange Tokens = CharSourceRange::getTokenRange(
      SourceLocation::getFromRawEncoding(Where.Begin),
      SourceLocation::getFromRawEncoding(Where.End));
  const LangOptions &Language = Parsed.getLangOpts();
  CharSourceRange Range = Lexer::makeFileCharRange(Tokens, Sources, Language);
  if (Where && Range.isInvalid())
    Range = Lexer::makeFileCharRange(Sources.getExpansionRange(Tokens), Sources,
                                     Language);
  if (Range.isInvalid())
    return std::nullopt;
  auto [File, Begin] = Sources.getDecomposedLoc(Range.getBegin());
  OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
  if (!Entry)
    return std::nullopt;
  return frontend::Span{{Entry->getName(), Sources.getBufferData(File)},
                        Begin,
                        Sources.getFileOffset(Range.getEnd())};
}

void reviewText(llvm::MutableArrayRef<checks::Finding> Findings,
                Preprocessor &Parsed, bool HasFlags) {
  if (llvm::all_of(Findings, [](const checks::Finding &Each) {
        return Each.onlyRepair().empty();
      }))
    return;
  UnitText Unit{.Files = userFiles(Parsed.getSourceManager()),
                .HasFlags = HasFlags};
  for (const auto &[Macro, IsUndefined] : Parsed.getPreprocessorOpts().Macros)
    Unit.Macros.push_back(Macro.substr(0, Macro.find_first_of("=(")));
  Unit.Locate = [&](ir::Range Where) { return locate(Where, Parsed); };
  reviewText(Findings, Unit);
}

void reviewText(llvm::MutableArrayRef<checks::Finding> Findings,
                const frontend::LoweredFile &Lowered,
                ArrayRef<std::string> Flags, bool AreKnown) {
  UnitText Unit{
      .Language = Lowered.Module->WrittenIn,
      .HasFlags = AreKnown,
      .Locate = [&](ir::Range Where) { return Lowered.Map->locate(Where); }};
  for (const frontend::File &Each : Lowered.Read)
    if (!Each.IsSystem)
      Unit.Files.push_back(Each);
  for (StringRef Flag : Flags)
    if (Flag.consume_front("-D"))
      Unit.Macros.push_back(Flag.split('=').first.str());
  reviewText(Findings, Unit);
}

} // namespace mpitidy::tool
