#include "tool/Collector.h"

#include "tool/Paths.h"
#include "tool/bridge/TidyBridge.h"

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
}

void Collector::add(ArrayRef<checks::Finding> Findings, ASTContext &Ast) {
  SourceManager &Sources = Ast.getSourceManager();
  Context.setSourceManager(&Sources);
  Context.setASTContext(&Ast);
  for (const checks::Finding &Found : Findings) {
    report(Found, Sources, Context);
    if (Found.Picture.empty() || !Found.Where)
      continue;
    tooling::DiagnosticMessage At(
        "", Sources,
        Sources.getFileLoc(
            SourceLocation::getFromRawEncoding(Found.Where.Begin)));
    Pictures[{At.FilePath, At.FileOffset, Found.Check.str()}] = Found.Picture;
  }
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
                            SourceManager &Sources, Outcome &Result) {
  for (StringRef File : Message.Fix.keys())
    if (auto Entry = Sources.getFileManager().getOptionalFileRef(File))
      Result.FileHashes[File.str()] = llvm::xxh3_64bits(
          Sources.getMemoryBufferForFileOrFake(*Entry).getBuffer());
}

void Collector::moveInto(Outcome &Result, SourceManager *Sources) {
  if (Consumer.LacksMpiHeader) {
    // All else that is wrong with the unit follows from this.
    Result = {.Failures = {
                  "'mpi.h' was not found; install MPI (Debian: libmpich-dev), "
                  "or name its folder with --extra-arg=-I<folder>"}};
    return;
  }
  std::vector<tidy::ClangTidyError> Taken = Consumer.take();
  Result.SuppressedByNolint = Context.getStats().ErrorsIgnoredNOLINT;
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
    Found.Picture = Pictures[{Found.Message.FilePath, Found.Message.FileOffset,
                              Found.DiagnosticName}];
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
}

} // namespace mpitidy::tool
