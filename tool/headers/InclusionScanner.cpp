#include "tool/headers/InclusionScanner.h"

#include "tool/commands/Invocation.h"
#include "tool/headers/InclusionWatcher.h"
#include "tool/support/Digest.h"

#include "clang/DependencyScanning/DependencyScanningFilesystem.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace mpitidy::tool {

using ScannedFiles = dependencies::DependencyScanningWorkerFilesystem;

std::string parserSetupOf(const Unit &Source) {
  return digest({Source.Folder, digestAll(Source.Flags),
                 llvm::sys::path::extension(Source.File)});
}

namespace scan = dependency_directives_scan;

namespace {

struct Directives {
  explicit Directives(StringRef Text) {
    // Clang's scanner drops the arms of `#if` that hold no directive, and those
    // say which code is skipped. It keeps them if it sees no `#endif`.
    constexpr llvm::StringLiteral End = "endif";
    std::string Shown = Text.str();
    for (size_t At = Text.find(End); At != StringRef::npos;
         At = Text.find(End, At + 1))
      Shown.replace(At, End.size(), "undef");
    IsValid = !scanSourceForDependencyDirectives(Shown, Tokens, All);
    for (scan::Directive &Each : All)
      if (Each.Kind == scan::pp_undef &&
          Text.substr(Each.Tokens[1].Offset).starts_with(End))
        Each.Kind = scan::pp_endif;
  }

  SmallVector<scan::Token, 0> Tokens;
  SmallVector<scan::Directive, 0> All;
  bool IsValid = false;
};

struct KnownFiles {
  Outlines Outlined;
  std::map<llvm::sys::fs::UniqueID, Directives> Scanned;
};

class ScanAction : public PreprocessorFrontendAction,
                   public DependencyDirectivesGetter {
public:
  explicit ScanAction(KnownFiles &Known) : Known(Known) {}

  std::unique_ptr<DependencyDirectivesGetter> cloneFor(FileManager &) override {
    return nullptr;
  }

  std::optional<ArrayRef<scan::Directive>>
  operator()(FileEntryRef File) override {
    const StringRef Text = getCompilerInstance()
                               .getSourceManager()
                               .getMemoryBufferForFileOrFake(File)
                               .getBuffer();
    const Directives &Own =
        Known.Scanned.try_emplace(File.getUniqueID(), Text).first->second;
    return Own.IsValid ? std::optional(ArrayRef(Own.All)) : std::nullopt;
  }

  Inclusions Found;

protected:
  void ExecuteAction() override {
    Preprocessor &Macros = getCompilerInstance().getPreprocessor();
    auto Owned = std::make_unique<InclusionWatcher>(Macros, Known.Outlined);
    InclusionWatcher &Watcher = *Owned;
    Macros.addPPCallbacks(std::move(Owned));
    Macros.setDependencyDirectivesGetter(*this);
    Macros.IgnorePragmas();
    Macros.EnterMainSourceFile();
    Macros.LexTokensUntilEOF();
    if (!Macros.getDiagnostics().hasErrorOccurred())
      Found = Watcher.finish();
  }

private:
  KnownFiles &Known;
};

} // namespace

struct InclusionScanner::State {
  struct Setup {
    IntrusiveRefCntPtr<ScannedFiles> Files;
    /// Null if the flags are bad.
    std::unique_ptr<CompilerInvocation> Invocation;
  };

  dependencies::DependencyScanningFilesystemSharedCache Texts;
  KnownFiles Known;
  llvm::StringMap<Setup> Setups;
};

InclusionScanner::InclusionScanner(const OverlaidFiles &Disk) : Disk(Disk) {}
InclusionScanner::~InclusionScanner() = default;

Inclusions InclusionScanner::scan(const Unit &Source) {
  if (!Own)
    Own = std::make_unique<State>();
  auto &[Files, Invocation] = Own->Setups[parserSetupOf(Source)];
  if (!Files) {
    Files = llvm::makeIntrusiveRefCnt<ScannedFiles>(Own->Texts, Disk.open());
    llvm::consumeError(makeInvocation(Source, Files).moveInto(Invocation));
  }
  if (!Invocation)
    return {};
  FrontendInputFile &Input = Invocation->getFrontendOpts().Inputs.front();
  Input = {Source.File, Input.getKind()};
  ScanAction Action(Own->Known);
  runSilently(Action, *Invocation, Files);
  return std::move(Action.Found);
}

} // namespace mpitidy::tool
