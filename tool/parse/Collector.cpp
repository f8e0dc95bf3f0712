#include "tool/parse/Collector.h"

#include "tool/bridge/Nolint.h"
#include "tool/bridge/TidyBridge.h"
#include "tool/support/Paths.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/DiagnosticLex.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace mpitidy::tool {

Collector::TidyConsumer::TidyConsumer(tidy::ClangTidyContext &Context)
    // Fixes that conflict are sorted out when those of all units are known.
    : ClangTidyDiagnosticConsumer(Context, nullptr,
                                  /*RemoveIncompatibleErrors=*/false) {}

void Collector::TidyConsumer::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                               const clang::Diagnostic &Info) {
  if (Level >= DiagnosticsEngine::Error)
    Errors.push_back(Info.getLocation());
  // The errors that follow a missing header are mostly caused by it.
  if (LacksHeader && Info.getDiags() != ForFindings)
    return;
  LacksHeader |= Info.getID() == diag::err_pp_file_not_found;
  if (Info.getID() == diag::err_pp_file_not_found &&
      Info.getArgKind(0) == DiagnosticsEngine::ak_std_string &&
      Info.getArgStdStr(0) == "mpi.h")
    LacksMpiHeader = true;
  else
    ClangTidyDiagnosticConsumer::HandleDiagnostic(Level, Info);
}

static std::unique_ptr<tidy::ClangTidyOptionsProvider>
providerFor(const Unit &Source) {
  return std::make_unique<tidy::DefaultOptionsProvider>(
      tidy::ClangTidyGlobalOptions(), Source.Options->Tidy);
}

Collector::Collector(const Unit &Source)
    : Source(Source), Context(providerFor(Source)), Consumer(Context) {
  auto Options = std::make_unique<DiagnosticOptions>();
  Engine = llvm::makeIntrusiveRefCnt<DiagnosticsEngine>(
      DiagnosticIDs::create(), *Options, &Consumer, /*ShouldOwnClient=*/false);
  Context.setDiagnosticsEngine(std::move(Options), Engine.get());
  Context.setCurrentFile(Source.File);
  Consumer.ForFindings = Engine.get();
}

void Collector::track(const checks::Finding &Found, const Place &At,
                      bool IsInSystem, llvm::function_ref<void()> Emit) {
  unsigned Suppressed = Context.getStats().ErrorsIgnoredNOLINT;
  Emit();
  Originals.try_emplace(At, Found);
  if (!IsInSystem && Context.getStats().ErrorsIgnoredNOLINT == Suppressed)
    Expected.insert(At);
}

void Collector::noteSilenced(StringRef Check, ArrayRef<SourceLocation> Places,
                             const SourceManager &Sources) {
  for (SourceLocation At : Places)
    if (const auto Name =
            Sources.getNonBuiltinFilenameForID(Sources.getFileID(At)))
      Silences.push_back({Check.str(), realPath(*Name, Source.Folder),
                          Sources.getFileOffset(At)});
}

void Collector::add(ArrayRef<checks::Finding> Findings, ASTContext &Ast) {
  SourceManager &Sources = Ast.getSourceManager();
  Context.setSourceManager(&Sources);
  Context.setASTContext(&Ast);
  for (const checks::Finding &Found : Findings) {
    SourceLocation Begin = Sources.getFileLoc(
        SourceLocation::getFromRawEncoding(Found.Where.Begin));
    tooling::DiagnosticMessage At;
    if (Begin.isValid())
      At = {"", Sources, Begin};
    track(Found, {At.FilePath, At.FileOffset, Found.Message},
          Begin.isInvalid() || Sources.isInSystemHeader(Begin), [&] {
            noteSilenced(Found.Check, report(Found, Sources, Context), Sources);
          });
  }
}

SourceManager &Collector::add(ArrayRef<checks::Finding> Findings,
                              const frontend::LoweredFile &Lowered) {
  Loaded.emplace(*Engine, Lowered.Read.empty() ? frontend::File{Source.File}
                                               : Lowered.Read.front());
  Context.setSourceManager(&Loaded->sources());
  auto Emit = [&](StringRef Check, DiagnosticIDs::Level Level,
                  const frontend::Span &Where, StringRef Message,
                  const ir::Edits &Fix) {
    CharSourceRange Range = Loaded->characters(Where);
    DiagnosticBuilder Said = Context.diag(Check, Range.getBegin(), "%0", Level);
    Said << Message << Range;
    if (!Fix.empty())
      for (const frontend::Replacement &Each : Lowered.Map->spell(Fix))
        Said << FixItHint::CreateReplacement(Loaded->characters(Each.Where),
                                             Each.Text);
  };
  for (const frontend::SyntaxError &Each : Lowered.Errors) {
    if (Each.Where)
      Emit("clang-diagnostic-error", DiagnosticIDs::Error, *Each.Where,
           Each.Message, {});
    else
      Context.diag("clang-diagnostic-error", "%0", DiagnosticIDs::Error)
          << Source.File + ": " + Each.Message;
  }
  for (const checks::Finding &Found : Findings) {
    std::optional<frontend::Span> At = Lowered.Map->locate(Found.Where);
    if (!At)
      continue;
    if (SourceLocation Silenced =
            findNolint(Found.Check, Loaded->characters(*At).getAsRange(),
                       Loaded->sources());
        Silenced.isValid()) {
      Context.diag(Found.Check, Silenced, "%0") << Found.Message;
      noteSilenced(
          Found.Check,
          nolintPlaces(Loaded->characters(*At).getAsRange(), Loaded->sources()),
          Loaded->sources());
      continue;
    }
    track(Found, {At->In.Path.str(), At->Begin, Found.Message}, At->In.IsSystem,
          [&] {
            Emit(Found.Check, DiagnosticIDs::Warning, *At, Found.Message,
                 Found.Fix);
            for (const checks::Note &Each : Found.Notes)
              Emit(Found.Check, DiagnosticIDs::Note,
                   Lowered.Map->locate(Each.Where).value_or(*At), Each.Message,
                   Each.Fix);
          });
  }
  return Loaded->sources();
}

static void useRealPaths(tooling::DiagnosticMessage &Message,
                         StringRef Folder) {
  if (!Message.FilePath.empty())
    Message.FilePath = realPath(Message.FilePath, Folder);
  for (tooling::FileByteRange &Range : Message.Ranges)
    Range.FilePath = realPath(Range.FilePath, Folder);
  llvm::StringMap<tooling::Replacements> Fix;
  for (const auto &[Named, Edits] : Message.Fix) {
    std::string File = realPath(Named, Folder);
    for (const tooling::Replacement &Edit : Edits)
      if (llvm::errorToBool(
              Fix[File].add({File, Edit.getOffset(), Edit.getLength(),
                             Edit.getReplacementText()}))) {
        Message.Fix.clear();
        return;
      }
  }
  Message.Fix = std::move(Fix);
}

static void hashEditedFiles(const tooling::DiagnosticMessage &Message,
                            SourceManager &Sources, LintResult &Result) {
  for (StringRef File : Message.Fix.keys())
    if (auto Entry = Sources.getFileManager().getOptionalFileRef(File))
      Result.FileHashes[File.str()] = llvm::xxh3_64bits(
          Sources.getMemoryBufferForFileOrFake(*Entry).getBuffer());
}

/// Gives the notes of `Shown` what clang-tidy could not carry. It keeps our
/// notes in order, but inserts its own about macros between them.
static void restoreNotes(const checks::Finding &Original, Diagnostic &Shown) {
  auto Next = Original.Notes.begin();
  for (auto [Place, Note] : llvm::enumerate(Shown.Notes)) {
    if (Next == Original.Notes.end() || Next->Message != Note.Message)
      continue;
    if (Next->IsAtCaller)
      Shown.CallerNotes.push_back(Place);
    if (Next->Elsewhere) {
      std::tie(Note.FilePath, Note.FileOffset) = *Next->Elsewhere;
      Note.Ranges.clear();
    }
    ++Next;
  }
}

void Collector::moveInto(LintResult &Result, SourceManager *Sources) {
  if (Consumer.LacksMpiHeader) {
    // All else that is wrong with the unit follows from this.
    Result = {.Failures = {
                  "'mpi.h' was not found; install MPI (Debian: libmpich-dev), "
                  "or name its folder with --extra-arg=-I<folder>"}};
    return;
  }
  std::vector<tidy::ClangTidyError> Taken = Consumer.take();
  Result.SuppressedByNolint = Context.getStats().ErrorsIgnoredNOLINT;
  llvm::append_range(Result.Silenced, std::exchange(Silences, {}));
  bool IsBroken = llvm::any_of(Taken, [](const tidy::ClangTidyError &Each) {
    return Each.DiagLevel == tidy::ClangTidyError::Error &&
           Each.DiagnosticName.starts_with("clang-diagnostic-");
  });
  for (tidy::ClangTidyError &Each : Taken) {
    Diagnostic Found(std::move(Each));
    // clang-tidy passes the compiler's warnings if the globs match them.
    if (Found.isFinding() &&
        !llvm::is_contained(Source.Options->Analysis.Enabled,
                            Found.DiagnosticName))
      continue;
    Found.InBrokenUnit = IsBroken;
    Place At{Found.Message.FilePath, Found.Message.FileOffset,
             Found.Message.Message};
    Expected.erase(At);
    const checks::Finding &Original = Originals[At];
    Found.Picture = Original.Picture;
    Found.IsAdvice = Original.IsAdvice;
    Found.Advice = Original.Advice;
    Found.Trust = Original.Trust;
    Found.Premises = Original.Premises;
    restoreNotes(Original, Found);
    auto Detach = [&](tooling::DiagnosticMessage &Message) {
      if (!Found.isFinding())
        Message.Fix.clear();
      useRealPaths(Message, Source.Folder);
      if (Sources)
        hashEditedFiles(Message, *Sources, Result);
    };
    Detach(Found.Message);
    llvm::for_each(Found.Notes, Detach);
    Result.Diagnostics.push_back(std::move(Found));
  }
  for (const Place &Hidden : Expected)
    Result.Omissions.push_back(
        {Omission::Reason::HeaderFilter, Originals[Hidden].Check.str(),
         realPath(std::get<0>(Hidden), Source.Folder), std::get<1>(Hidden)});
}

} // namespace mpitidy::tool
