// Keeps half-typed code out of the analysis.

#ifndef MPITIDY_TOOL_PLUGIN_BROKENCODE_H
#define MPITIDY_TOOL_PLUGIN_BROKENCODE_H

#include "lib/ir/Module.h"

#include "clang/Basic/Diagnostic.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace mpitidy::tool {

/// While it lives, notes the errors on their way to the engine's consumer.
/// Warnings that count as errors are left out: Clang reads such code as
/// written.
class ErrorWatcher : public clang::DiagnosticConsumer {
public:
  explicit ErrorWatcher(clang::DiagnosticsEngine &Engine);
  ~ErrorWatcher() override;

  llvm::ArrayRef<clang::SourceLocation> errors() const { return Errors; }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;
  void EndSourceFile() override { Next->EndSourceFile(); }

private:
  clang::IntrusiveRefCntPtr<clang::DiagnosticsEngine> Engine;
  clang::DiagnosticConsumer *Next;
  /// `Next`, if the engine owned it.
  std::unique_ptr<clang::DiagnosticConsumer> Owned;
  std::vector<clang::SourceLocation> Errors;
};

/// The bodies of the functions that have errors. Clang drops statements there
/// and replaces misspelt names with its guesses, so what is left is not what
/// the user means.
class BrokenBodies {
public:
  /// Finds the bodies that hold the errors. Returns nothing if an error lies
  /// outside all bodies, as it may then change the meaning of any of them.
  static std::optional<BrokenBodies>
  around(llvm::ArrayRef<clang::SourceLocation> Errors,
         const clang::ASTContext &Ast);

  bool empty() const { return Ranges.empty(); }
  bool contain(ir::Range Where) const;

  /// Makes these functions, and the lambdas in them, opaque to their callers.
  void removeFrom(ir::Module &Unit) const;

private:
  explicit BrokenBodies(const clang::SourceManager &Sources)
      : Sources(Sources) {}

  const clang::SourceManager &Sources;
  /// Each range begins at the start of its function's declaration.
  std::vector<clang::SourceRange> Ranges;
};

} // namespace mpitidy::tool

#endif
