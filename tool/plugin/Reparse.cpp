#include "tool/plugin/Reparse.h"

#include "tool/bridge/RemovedMpi.h"
#include "tool/plugin/BrokenCode.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace mpitidy::tool {

using Callback = llvm::function_ref<void(ASTContext &, Preprocessor &,
                                         ArrayRef<SourceLocation>)>;

namespace {

class ReparseAction : public ASTFrontendAction {
public:
  explicit ReparseAction(Callback Use) : Use(Use) {}

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    declareRemovedMpi(Compiler.getPreprocessor());
    return std::make_unique<ASTConsumer>();
  }

  void ExecuteAction() override {
    CompilerInstance &Compiler = getCompilerInstance();
    ErrorWatcher Watcher(Compiler.getDiagnostics());
    ASTFrontendAction::ExecuteAction();
    Use(Compiler.getASTContext(), Compiler.getPreprocessor(), Watcher.errors());
  }

private:
  Callback Use;
};

} // namespace

void reparse(Preprocessor &Host, StringRef Text, Callback Use) {
  const SourceManager &Sources = Host.getSourceManager();
  StringRef File =
      Sources.getFileEntryRefForID(Sources.getMainFileID())->getName();
  // No host gives a check its invocation, but these options are all that a
  // parse needs.
  auto Invocation = std::make_shared<CompilerInvocation>();
  Invocation->getLangOpts() = Host.getLangOpts();
  Invocation->getTargetOpts() = Host.getTargetInfo().getTargetOpts();
  Invocation->getHeaderSearchOpts() =
      Host.getHeaderSearchInfo().getHeaderSearchOpts();
  Invocation->getFileSystemOpts() = Host.getFileManager().getFileSystemOpts();
  Invocation->getDiagnosticOpts().IgnoreWarnings = true;
  Invocation->getDiagnosticOpts().ShowCarets = false;
  Invocation->getFrontendOpts().DisableFree = false;
  Invocation->getFrontendOpts().Inputs.emplace_back(
      File, Host.getLangOpts().CPlusPlus ? Language::CXX : Language::C);

  PreprocessorOptions &Options = Invocation->getPreprocessorOpts();
  Options = Host.getPreprocessorOpts();
  unsigned Preamble = Options.PrecompiledPreambleBytes.first;
  if (Text.take_front(Preamble) !=
      Sources.getBufferData(Sources.getMainFileID()).take_front(Preamble)) {
    Options.ImplicitPCHInclude.clear();
    Options.PrecompiledPreambleBytes = {0, false};
  }
  auto Edited = llvm::MemoryBuffer::getMemBufferCopy(Text, File);
  Options.RetainRemappedFileBuffers = true;
  llvm::erase_if(Options.RemappedFileBuffers,
                 [&](const auto &Each) { return Each.first == File; });
  Options.addRemappedFile(File, Edited.get());

  CompilerInstance Compiler(std::move(Invocation));
  Compiler.setVirtualFileSystem(
      Host.getFileManager().getVirtualFileSystemPtr());
  Compiler.createDiagnostics(new IgnoringDiagConsumer);
  ReparseAction Action(Use);
  Compiler.ExecuteAction(Action);
}

} // namespace mpitidy::tool
