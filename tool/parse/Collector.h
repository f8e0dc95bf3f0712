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

  /// For the compiler's diagnostics.
  clang::DiagnosticConsumer &consumer() { return Consumer; }
  /// The places of the compile errors so far, shown or not.
  [[nodiscard]] llvm::ArrayRef<clang::SourceLocation> errors() const {
    return Consumer.Errors;
  }

  void add(llvm::ArrayRef<checks::Finding> Findings, clang::ASTContext &Ast);
  /// For a unit that Clang has not parsed. Adds its errors too, and returns the
  /// files that they are all in.
  clang::SourceManager &add(llvm::ArrayRef<checks::Finding> Findings,
                            const frontend::LoweredFile &Lowered);

  /// `Sources` is null if the parse never began.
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

  /// Keeps what clang-tidy may lose of a finding that `Emit` hands to it.
  void track(const checks::Finding &Found, const Place &At, bool IsInSystem,
             llvm::function_ref<void()> Emit);

  const Unit &Source;
  clang::tidy::ClangTidyContext Context;
  TidyConsumer Consumer;
  /// Findings have their own, which no flag, pragma or fatal error silences.
  clang::IntrusiveRefCntPtr<clang::DiagnosticsEngine> Engine;
  std::optional<LoadedFiles> Loaded;
  /// clang-tidy's diagnostics have no room for pictures, nor marks on notes.
  std::map<Place, checks::Finding> Originals;
  /// The findings that only the header filter can still hide.
  std::set<Place> Expected;
};

} // namespace mpitidy::tool

#endif
