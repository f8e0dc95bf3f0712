// A parse of some headers that can go on with more, or with any source that
// has the same flags.

#ifndef MPITIDY_TOOL_HEADERS_STEPWISEPARSE_H
#define MPITIDY_TOOL_HEADERS_STEPWISEPARSE_H

#include "tool/headers/InclusionWatcher.h"
#include "tool/project/ConditionalMpi.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"

namespace clang {
class Parser;
} // namespace clang

namespace mpitidy::tool {

/// Each step returns false if there has been an error, and then ends its use.
class StepwiseParse : public clang::ASTFrontendAction {
public:
  /// The invocation's own input is not read.
  StepwiseParse(const clang::CompilerInvocation &Invocation,
                const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Files);
  ~StepwiseParse() override;

  /// Each header is what follows an `#include`.
  bool include(llvm::ArrayRef<std::string> Headers);
  /// Parses the source as the main file, and ends the unit. It is an error
  /// unless the unit then has that essence.
  bool finishWith(llvm::StringRef Source,
                  llvm::ArrayRef<std::uint64_t> Essence);

  /// See `Inclusions::Essence`.
  [[nodiscard]] std::vector<std::uint64_t> essence() const {
    return Watcher->essence();
  }

  ConditionalMpi Conditional;
  clang::DiagnosticConsumer Errors;
  clang::CompilerInstance Compiler;

protected:
  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(clang::CompilerInstance &, llvm::StringRef) override;

private:
  bool parseUpToEndOf(clang::FileID Text);

  Outlines Known;
  InclusionWatcher *Watcher = nullptr;
  std::unique_ptr<clang::Parser> Reader;
};

} // namespace mpitidy::tool

#endif
