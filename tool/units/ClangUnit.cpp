// Parses a C or C++ unit.

#include "lib/frontend/clang/Frontend.h"
#include "tool/bridge/RemovedMpi.h"
#include "tool/bridge/TidyBridge.h"
#include "tool/bridge/UserDeclarations.h"
#include "tool/bridge/fixes/TextReview.h"
#include "tool/commands/Invocation.h"
#include "tool/parse/Collector.h"
#include "tool/parse/MissingHeaders.h"
#include "tool/parse/NvccDialect.h"
#include "tool/parse/RarePrototypes.h"
#include "tool/parse/ReadFiles.h"
#include "tool/parse/Screening.h"
#include "tool/parse/SystemBodies.h"
#include "tool/preprocessed/Relocation.h"
#include "tool/support/Paths.h"
#include "tool/support/Stopwatch.h"
#include "tool/units/ParsedUnit.h"
#include "tool/units/Preamble.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace mpitidy::tool {
namespace {

/// One run of the parser. Its syntax tree lasts as long as it does.
class Parse : public ASTFrontendAction {
public:
  /// `Hidden` is null if the parser sees all of mpi.h, and else it is `Files`.
  Parse(const Unit &Source, const CompilerInvocation &Invocation,
        const IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Files,
        RarePrototypes *Hidden, ConditionalMpi Earlier = {})
      : Errors(Source), Conditional(std::move(Earlier)),
        Compiler(std::make_shared<CompilerInvocation>(Invocation)),
        Hidden(Hidden) {
    Compiler.createVirtualFileSystem(Files);
    Compiler.createDiagnostics(&Errors.consumer(), /*ShouldOwnClient=*/false);
    Compiler.setVerboseOutputStream(std::make_unique<llvm::raw_null_ostream>());
    HasTree = Compiler.createTarget() &&
              BeginSourceFile(Compiler, Compiler.getFrontendOpts().Inputs[0]);
    if (!HasTree)
      return;
    llvm::consumeError(Execute());
    Compiler.getPreprocessor().EndSourceFile();
  }

  ~Parse() override {
    if (HasTree)
      EndSourceFile();
  }

  Collector Errors;
  ConditionalMpi Conditional;
  CompilerInstance Compiler;
  bool HasTree = false;

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    // After a fatal error, Clang instantiates no template, not even a vector.
    Compiler.getDiagnostics().setSeverity(diag::err_pp_file_not_found,
                                          diag::Severity::Error, {});
    declareRemovedMpi(Compiler.getPreprocessor());
    acceptNvccDialect(Compiler.getPreprocessor());
    watchConditionalMpi(Compiler.getPreprocessor(), Conditional);
    if (Hidden)
      Hidden->watch(Compiler.getPreprocessor());
    return skipSystemBodies(Compiler);
  }

private:
  RarePrototypes *Hidden;
};

class ClangUnit : public ParsedUnit {
public:
  ClangUnit(const Unit &Source, const OverlaidFiles &Disk, InputLog *Inputs)
      : Source(Source) {
    // The process has one working folder; this gives each unit its own.
    IntrusiveRefCntPtr<llvm::vfs::FileSystem> Own = Disk.open();
    if (llvm::Error Failure =
            makeInvocation(Source, Own).moveInto(Invocation)) {
      Parsed.Failures.push_back(("cannot analyse '" +
                                 shortPath(realPath(Source.File)) +
                                 "': " + toString(std::move(Failure)))
                                    .str());
      IsBroken = true;
      return;
    }
    Files =
        llvm::makeIntrusiveRefCnt<ReadFiles>(Inputs ? Inputs->watch(Own) : Own);
    if (Source.IsPreprocessed)
      Copy.emplace(Source, Files).restoreC(*Invocation);

    Stopwatch Clock;
    Start = preambleOf(Source, *Invocation, *Files, Disk);
    if (Start)
      parseAfter(*Start);
    else
      runParser();
    Parsed.Parsing = Clock.lap();
    lower();
    Parsed.Lowering = Clock.lap();

    IsBroken = Parsed.isBroken();
    if (ConditionalMpi Conditional;
        IsBroken && Source.IsScreened &&
        !mayUseMpi(Source, *Invocation, Files, Conditional))
      Parsed = {.Omissions = std::move(Conditional.Arms), .UnitsAnalysed = 1};
    detach(Parsed);
    noteMissingHeaders(Source, Parsed);
    if (Start)
      Parsed.add({.Omissions = Start->Conditional.Arms, .Read = Start->Read});
    if (Start && Inputs)
      Inputs->note(Start->Inputs);
  }

  ir::Module *module() override { return Module.get(); }

  LintResult report(std::vector<checks::Finding> Findings) override {
    CompilerInstance &Compiler = Tree->Compiler;
    reviewText(Findings, Compiler.getPreprocessor(), !Source.HasNoFlags);
    Collector Shown(Source);
    Shown.add(Findings, Compiler.getASTContext());
    LintResult Result;
    Shown.moveInto(Result, &Compiler.getSourceManager());
    detach(Result);
    return Result;
  }

  void review(checks::Finding &Found) override {
    reviewText(Found, Tree->Compiler.getPreprocessor(), !Source.HasNoFlags);
  }

  std::optional<tooling::FileByteRange> locate(ir::Range Where) override {
    LintResult Unused;
    const EditSet Removal = spell({{Where}}, Unused);
    if (Removal.empty())
      return std::nullopt;
    tooling::FileByteRange Bytes;
    Bytes.FilePath = Removal.begin()->getFilePath();
    Bytes.FileOffset = Removal.begin()->getOffset();
    Bytes.Length = Removal.begin()->getLength();
    return Bytes;
  }

  EditSet spell(const ir::Edits &Fix, LintResult &Into) override {
    const SourceManager &Sources = Tree->Compiler.getSourceManager();
    EditSet Edits;
    for (const FixItHint &Hint :
         hintsFor(Fix, Sources, Tree->Compiler.getLangOpts())) {
      const SourceLocation Begin = Hint.RemoveRange.getBegin();
      const auto [Id, Offset] = Sources.getDecomposedLoc(Begin);
      const std::string File =
          realPath(Sources.getFilename(Begin), Source.Folder);
      Edits.emplace(File, Offset,
                    Sources.getFileOffset(Hint.RemoveRange.getEnd()) - Offset,
                    Hint.CodeToInsert);
      Into.add({.FileHashes = {
                    {File, llvm::xxh3_64bits(Sources.getBufferData(Id))}}});
    }
    return Edits;
  }

private:
  void parseAfter(const Preamble &Made) {
    CompilerInvocation Own(*Invocation);
    const IntrusiveRefCntPtr<llvm::vfs::FileSystem> Seen =
        Made.addTo(Own, Files);
    Tree.emplace(Source, Own, Seen, nullptr,
                 ConditionalMpi{.Derived = Made.Conditional.Derived});
    if (Tree->HasTree)
      Tree->Compiler.getASTContext().setTraversalScope(
          userDeclarations(Tree->Compiler.getASTContext()));
  }

  void runParser() {
    const bool Hides = HidesPrototypes && !isCuda(Invocation->getLangOpts());
    if (Hides) {
      auto Trimmed = llvm::makeIntrusiveRefCnt<RarePrototypes>(Files);
      Tree.emplace(Source, *Invocation, Trimmed, Trimmed.get());
      HidesPrototypes = !Trimmed->wereNeeded();
    }
    if (!Hides || !HidesPrototypes)
      Tree.emplace(Source, *Invocation, Files, nullptr);
  }

  void lower() {
    CompilerInstance &Compiler = Tree->Compiler;
    Parsed.Omissions = Tree->Conditional.Arms;
    Tree->Errors.moveInto(Parsed, Tree->HasTree ? &Compiler.getSourceManager()
                                                : nullptr);
    if (!Tree->HasTree || !Parsed.Failures.empty())
      return;
    Module = frontend::lowerClang(
        Compiler.getASTContext(), Compiler.getPreprocessor(),
        Source.Options->Declared, Tree->Errors.errors());
    Parsed.UnitsAnalysed = 1;
  }

  void detach(LintResult &Result) {
    if (Copy)
      relocate(Result, Source, *Copy);
    Result.Read = Files->userPaths(Source, Invocation->getHeaderSearchOpts());
  }

  /// A project that needs the rare prototypes once is likely to need them
  /// again.
  static inline bool HidesPrototypes = true;

  const Unit &Source;
  std::unique_ptr<CompilerInvocation> Invocation;
  IntrusiveRefCntPtr<ReadFiles> Files;
  std::optional<PreprocessedCopy> Copy;
  std::unique_ptr<Preamble> Start;
  std::optional<Parse> Tree;
  std::unique_ptr<ir::Module> Module;
};

} // namespace

std::unique_ptr<ParsedUnit> parseWithClang(const Unit &Source,
                                           const OverlaidFiles &Disk,
                                           InputLog *Inputs) {
  return std::make_unique<ClangUnit>(Source, Disk, Inputs);
}

} // namespace mpitidy::tool
