// Gathers a unit's compile errors and findings through clang-tidy's filters.

#ifndef MPITIDY_TOOL_PARSE_COLLECTOR_H
#define MPITIDY_TOOL_PARSE_COLLECTOR_H

#include "checks/support/api/Finding.h"
#include "tool/commands/Unit.h"
#include "tool/parse/LoadedFiles.h"
#include "tool/results/LintResult.h"

namespace mpitidy::tool {

class Collector {
public:
  explicit Collector(const Unit &Source);

  /// The consumer to give to the compiler.
  clang::DiagnosticConsumer &consumer() { return Consumer; }
  /// The places of the compile errors so far, shown or not.
  [[nodiscard]] llvm::ArrayRef<clang::SourceLocation> errors() const {
    return Consumer.Errors;
  }

  void add(llvm::ArrayRef<checks::Finding> Findings, clang::ASTContext &Ast);
  /// Adds the findings and syntax errors of a unit that another front end has
  /// parsed. Returns the source manager that holds their files.
  clang::SourceManager &add(llvm::ArrayRef<checks::Finding> Findings,
                            const frontend::LoweredFile &Lowered);

  /// Moves the collected diagnostics to `Result`. `Sources` is null if the
  /// parse never began.
  void moveInto(LintResult &Result, clang::SourceManager *Sources);

private:
  class TidyConsumer : public clang::tidy::ClangTidyDiagnosticConsumer {
  public:
    explicit TidyConsumer(clang::tidy::ClangTidyContext &Context);
    void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                          const clang::Diagnostic &Info) override;

    bool LacksMpiHeader = false;
    bool LacksHeader = false;
    const clang::DiagnosticsEngine *ForFindings = nullptr;
    std::vector<clang::SourceLocation> Errors;
  };

  /// The file as Clang names it, the offset and the message.
  using Place = std::tuple<std::string, unsigned, std::string>;

  /// Calls `Emit`, which hands a finding to clang-tidy, and remembers the parts
  /// of the finding that clang-tidy would lose.
  void track(const checks::Finding &Found, const Place &At, bool IsInSystem,
             llvm::function_ref<void()> Emit);

  void noteSilenced(llvm::StringRef Check,
                    llvm::ArrayRef<clang::SourceLocation> Places,
                    const clang::SourceManager &Sources);

  const Unit &Source;
  clang::tidy::ClangTidyContext Context;
  TidyConsumer Consumer;
  /// Findings go through an engine of their own, which no flag, pragma or fatal
  /// error silences.
  clang::IntrusiveRefCntPtr<clang::DiagnosticsEngine> Engine;
  std::optional<LoadedFiles> Loaded;
  /// The findings as the checks made them. clang-tidy's diagnostics cannot hold
  /// pictures, or say which notes are at callers.
  std::map<Place, checks::Finding> Originals;
  /// The findings that only the header filter can still hide.
  std::set<Place> Expected;
  std::vector<Silence> Silences;
};

} // namespace mpitidy::tool

#endif
