// Offers the checks to clang-tidy and to clangd.

#include "lib/frontend/clang/Frontend.h"
#include "tool/bridge/CheckOptions.h"
#include "tool/bridge/RemovedMpi.h"
#include "tool/bridge/TidyBridge.h"
#include "tool/bridge/UserDeclarations.h"
#include "tool/plugin/BrokenCode.h"
#include "tool/plugin/HostedCheck.h"
#include "tool/plugin/HostedFixes.h"
#include "tool/support/Paths.h"

#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/CrashRecoveryContext.h"

using namespace clang;
using namespace clang::tidy;

namespace mpitidy::tool {

static StoredProject projectOf(const SourceManager &Sources, bool IsBroken) {
  const OptionalFileEntryRef Main =
      Sources.getFileEntryRefForID(Sources.getMainFileID());
  if (!Main)
    return {};
  SmallString<256> Path(Main->getName());
  Sources.getFileManager().makeAbsolutePath(Path);
  StoredProject Stored = findStoredProject(realPath(Path));
  // clangd skips the bodies in headers, so the code in view may not be all.
  if (HostIsEditor)
    Stored.Known = std::min(Stored.Known, link::Extent::Named);
  if (IsBroken)
    Stored.Known = link::Extent::Damaged;
  return Stored;
}

namespace {

/// Analyses the unit and reports the findings of every enabled check.
class AnalysingCheck : public ClangTidyCheck {
public:
  AnalysingCheck(StringRef Name, ClangTidyContext *Context)
      : ClangTidyCheck(Name, Context), Tidy(*Context) {
    // This tells --verify-config about our keys. It otherwise knows only keys
    // that are named after a check.
    if (llvm::StringSet<> *Known = Tidy.getOptionsCollector())
      Known->insert_range(OptionKeys);
  }

  void registerPPCallbacks(const SourceManager &, Preprocessor *Own,
                           Preprocessor *) override {
    Macros = Own;
    declareRemovedMpi(*Macros);
    Watcher.emplace(Macros->getDiagnostics());
  }

  void registerMatchers(ast_matchers::MatchFinder *Finder) override {
    Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }

  void check(const ast_matchers::MatchFinder::MatchResult &Match) override {
    std::optional<BrokenBodies> Broken =
        BrokenBodies::around(Watcher->errors(), *Match.Context);
    Watcher.reset();
    if (!Broken)
      return;
    const SourceManager &Sources = *Match.SourceManager;
    if (llvm::Error Failure = analyze(*Match.Context, *Broken))
      diag(Sources.getLocForStartOfFile(Sources.getMainFileID()), "%0",
           DiagnosticIDs::Error)
          << toString(std::move(Failure));
  }

private:
  llvm::Error analyze(ASTContext &Ast, const BrokenBodies &Broken) {
    llvm::Expected<checks::AnalysisOptions> Wanted =
        analysisOptions(Tidy.getOptions());
    if (!Wanted)
      return Wanted.takeError();
    llvm::Expected<frontend::DeclaredFunctions> Declared =
        declaredFunctions(Tidy.getOptions());
    if (!Declared)
      return Declared.takeError();

    const StoredProject Stored =
        projectOf(Ast.getSourceManager(), !Broken.empty());

    // The front end and the engine recurse as deep as the source, and a fault
    // in them must not take the editor's language server down.
    constexpr unsigned StackBytes = 64U << 20U;
    std::vector<checks::Finding> Findings;
    auto Run = [&] {
      Ast.setTraversalScope(userDeclarations(Ast));
      std::unique_ptr<ir::Module> Unit =
          frontend::lowerClang(Ast, *Macros, *Declared);
      Broken.removeFrom(*Unit);
      Findings = findFaults(*Unit, Stored, *Wanted, Ast.getSourceManager());
      verifyFixes(
          Findings, *Macros, [&](ASTContext &Edited, Preprocessor &Its) {
            Edited.setTraversalScope(userDeclarations(Edited));
            return findFaults(*frontend::lowerClang(Edited, Its, *Declared),
                              Stored, withDefaultChecks(*Wanted),
                              Edited.getSourceManager());
          });
    };
    std::vector<Decl *> HostsScope = Ast.getTraversalScope();
    llvm::scope_exit Restore([&] { Ast.setTraversalScope(HostsScope); });
    llvm::CrashRecoveryContext::Enable();
    if (!llvm::CrashRecoveryContext().RunSafelyOnThread(Run, StackBytes))
      return llvm::createStringError(
          "mpi-tidy crashed, so the MPI calls in this file were not checked");

    for (const checks::Finding &Found : Findings)
      if (!Broken.contain(Found.Where))
        report(Found, Ast.getSourceManager(), Tidy);
    return llvm::Error::success();
  }

  ClangTidyContext &Tidy;
  Preprocessor *Macros = nullptr;
  std::optional<ErrorWatcher> Watcher;
};

class Module : public ClangTidyModule {
public:
  /// A name that is registered again replaces clang-tidy's own check.
  void addCheckFactories(ClangTidyCheckFactories &Factories) override {
    for (StringRef Name : checks::checkNames())
      Factories.registerCheckFactory(Name, create);
  }

private:
  /// One analysis serves all checks, so only the first enabled one does work.
  static std::unique_ptr<ClangTidyCheck> create(StringRef Name,
                                                ClangTidyContext *Context) {
    std::vector<StringRef> Names = checks::checkNames();
    auto First = llvm::find_if(
        Names, [&](StringRef Each) { return Context->isCheckEnabled(Each); });
    if (First == Names.end() || *First == Name)
      return std::make_unique<AnalysingCheck>(Name, Context);
    return std::make_unique<ClangTidyCheck>(Name, Context);
  }
};

} // namespace

static ClangTidyModuleRegistry::Add<Module> Registered("mpi-tidy",
                                                       "Checks MPI calls");

} // namespace mpitidy::tool
