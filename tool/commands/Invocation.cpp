#include "tool/commands/Invocation.h"

#include "tool/BuildConfig.h"
#include "tool/commands/Toolchain.h"
#include "tool/support/Paths.h"

#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/TextDiagnosticBuffer.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace mpitidy::tool {

static constexpr const char *OwnFlags[] = {
    "-fsyntax-only", "--no-default-config",
    // -w leaves the warnings that Clang makes errors but GCC 12 does not, and
    // -Wno-everything leaves those that a pragma turns on.
    "-w", "-Wno-everything", "-ferror-limit=0"};

/// Maps in the GCC headers that Clang's installation lacks. GCC's whole folder
/// cannot be searched, because Clang's own headers would go on to include their
/// namesakes there.
static void borrowGccHeaders(const Unit &Source, PreprocessorOptions &Options) {
  std::string Folder = GccIncludeFolder;
  for (StringRef Flag : Source.Flags)
    if (Flag.consume_front(GccFolderFlag))
      Folder = absolutePath(Flag, Source.Folder) + "/include";
  if (Folder.empty())
    return;
  for (StringRef Header : {"omp.h", "openacc.h", "quadmath.h"}) {
    std::string Clangs = (clangResourceFolder() + "/include/" + Header).str();
    std::string Gccs = (Folder + "/" + Header).str();
    if (!llvm::sys::fs::exists(Clangs) && llvm::sys::fs::exists(Gccs))
      Options.addRemappedFile(Clangs, Gccs);
  }
}

llvm::Expected<std::unique_ptr<CompilerInvocation>>
makeInvocation(const Unit &Source,
               const IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Files) {
  if (std::error_code Failure =
          Files->setCurrentWorkingDirectory(Source.Folder))
    return llvm::createStringError(
        "its build folder '" + shortPath(Source.Folder) + "' cannot be used (" +
        Failure.message() + "); write the compile database again");

  std::vector<const char *> Words = {clangPath().c_str()};
  for (const std::string &Flag : Source.Flags)
    Words.push_back(Flag.c_str());
  llvm::append_range(Words, OwnFlags);
  llvm::append_values(Words, "-resource-dir", clangResourceFolder().c_str(),
                      Source.File.c_str());

  DiagnosticOptions Options;
  TextDiagnosticBuffer DriverErrors;
  std::unique_ptr<CompilerInvocation> Invocation = createInvocation(
      Words, {.Diags = CompilerInstance::createDiagnostics(
                  *Files, Options, &DriverErrors, /*ShouldOwnClient=*/false),
              .VFS = Files});
  if (DriverErrors.getNumErrors())
    return llvm::createStringError(DriverErrors.err_begin()->second);
  if (!Invocation)
    return llvm::createStringError("Clang rejects its flags");

  // A compiler leaks on purpose, as it parses one file only.
  Invocation->getFrontendOpts().DisableFree = false;
  Invocation->getLangOpts().RecoveryAST = true;
  Invocation->getLangOpts().RecoveryASTType = true;
  // Clang would go on as if its correction of a typo were right, and no finding
  // may rest on a guess.
  Invocation->getLangOpts().SpellChecking = false;
  borrowGccHeaders(Source, Invocation->getPreprocessorOpts());
  return Invocation;
}

void runSilently(FrontendAction &Action, const CompilerInvocation &Invocation,
                 const IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Files) {
  IgnoringDiagConsumer Nobody;
  CompilerInstance Compiler(std::make_shared<CompilerInvocation>(Invocation));
  Compiler.createVirtualFileSystem(Files);
  Compiler.createDiagnostics(&Nobody, /*ShouldOwnClient=*/false);
  Compiler.setVerboseOutputStream(std::make_unique<llvm::raw_null_ostream>());
  Compiler.ExecuteAction(Action);
}

} // namespace mpitidy::tool
