#include "tool/headers/StepwiseParse.h"

#include "tool/bridge/RemovedMpi.h"
#include "tool/parse/NvccDialect.h"
#include "tool/parse/SystemBodies.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Parse/Parser.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace mpitidy::tool {

/// Clang sorts the text of this name before the main file.
constexpr llvm::StringLiteral StepName = "<built-in>";
/// The parser looks one token ahead, so each step ends with an empty
/// declaration, at which it waits.
constexpr llvm::StringLiteral Pause = "\n;";

StepwiseParse::StepwiseParse(
    const CompilerInvocation &Invocation,
    const IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Files)
    : Compiler(std::make_shared<CompilerInvocation>(Invocation)) {
  Compiler.createVirtualFileSystem(Files);
  Compiler.createDiagnostics(&Errors, /*ShouldOwnClient=*/false);
  Compiler.setVerboseOutputStream(std::make_unique<llvm::raw_null_ostream>());
  FrontendInputFile &Input = Compiler.getFrontendOpts().Inputs.front();
  Input = {llvm::MemoryBufferRef(Pause, StepName), Input.getKind()};
  if (!Compiler.createTarget() || !BeginSourceFile(Compiler, Input))
    return;
  Preprocessor &Macros = Compiler.getPreprocessor();
  // A quoted `-include` is looked for in the working folder.
  if (const auto Here = Compiler.getFileManager().getOptionalDirectoryRef("."))
    Macros.setMainFileDir(*Here);
  Compiler.createSema(TU_Complete, nullptr);
  Reader = std::make_unique<Parser>(Macros, Compiler.getSema(),
                                    /*SkipFunctionBodies=*/true);
  Macros.EnterMainSourceFile();
  Reader->Initialize();
  Compiler.getSema().ActOnStartOfTranslationUnit();
  parseUpToEndOf(Compiler.getSourceManager().getMainFileID());
}

StepwiseParse::~StepwiseParse() {
  if (std::exchange(Reader, nullptr))
    EndSourceFile();
}

std::unique_ptr<ASTConsumer>
StepwiseParse::CreateASTConsumer(CompilerInstance &, StringRef) {
  Preprocessor &Macros = Compiler.getPreprocessor();
  declareRemovedMpi(Macros);
  acceptNvccDialect(Macros);
  watchConditionalMpi(Macros, Conditional);
  auto Owned = std::make_unique<InclusionWatcher>(Macros, Known);
  Watcher = Owned.get();
  Macros.addPPCallbacks(std::move(Owned));
  return skipSystemBodies(Compiler);
}

bool StepwiseParse::parseUpToEndOf(FileID Text) {
  const SourceLocation Last =
      Compiler.getSourceManager().getLocForEndOfFile(Text).getLocWithOffset(-1);
  while (Reader->getCurToken().getLocation() != Last)
    if (Errors.getNumErrors() || Reader->ParseTopLevelDecl())
      return false;
  // As `-fpch-instantiate-templates` does, lest each unit repeat them.
  Compiler.getSema().PerformPendingInstantiations(/*LocalOnly=*/false,
                                                  /*AtEndOfTU=*/false);
  return !Errors.getNumErrors();
}

bool StepwiseParse::include(ArrayRef<std::string> Headers) {
  if (!Reader || Errors.getNumErrors())
    return false;
  std::string Text;
  for (const std::string &Each : Headers)
    Text += "\n#include " + Each;
  const FileID Step = Compiler.getSourceManager().createFileID(
      llvm::MemoryBuffer::getMemBufferCopy(Text + Pause.str(), StepName));
  return !Compiler.getPreprocessor().EnterSourceFile(Step, nullptr, {}) &&
         parseUpToEndOf(Step);
}

bool StepwiseParse::finishWith(StringRef Source,
                               ArrayRef<std::uint64_t> Essence) {
  const OptionalFileEntryRef File =
      Compiler.getFileManager().getOptionalFileRef(Source, /*OpenFile=*/true);
  if (!File)
    return false;
  SourceManager &Sources = Compiler.getSourceManager();
  Preprocessor &Macros = Compiler.getPreprocessor();
  Sources.setMainFileID(Sources.createFileID(*File, {}, SrcMgr::C_User));
  if (Macros.EnterSourceFile(Sources.getMainFileID(), nullptr, {}))
    return false;
  Macros.markIncluded(*File);
  auto IsForeseen = [&](std::uint64_t Meaning) {
    return llvm::binary_search(Essence, Meaning);
  };
  while (!Reader->ParseTopLevelDecl())
    if (Errors.getNumErrors() || !llvm::all_of(Watcher->takeNews(), IsForeseen))
      return false;
  Macros.EndSourceFile();
  Watcher->leaveAll();
  return !Errors.getNumErrors() && llvm::equal(essence(), Essence);
}

} // namespace mpitidy::tool
