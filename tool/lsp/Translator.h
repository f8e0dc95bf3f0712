// Puts findings, their notes and their fixes into the terms of the protocol.

#ifndef MPITIDY_TOOL_LSP_TRANSLATOR_H
#define MPITIDY_TOOL_LSP_TRANSLATOR_H

#include "tool/lsp/Answer.h"
#include "tool/lsp/Document.h"
#include "tool/lsp/Lines.h"
#include "tool/results/LintResult.h"

namespace mpitidy::tool {

class Translator {
public:
  /// `Home` is the real path of the analysed document, which takes whatever has
  /// no place of its own. `Linted` has the hashes of the edited files.
  Translator(const Documents &Open, const std::string &Home,
             const LintResult &Linted)
      : Open(Open), Home(Home), Linted(Linted) {}

  /// A fix that `--fix` would apply is left out unless it `IsReviewed`.
  Mark translate(const Diagnostic &Found, bool IsReviewed);
  /// The notice that a compile error limits the check.
  Mark translateError(const Diagnostic &Error);

private:
  struct Text {
    /// Null if the file is open or cannot be read.
    std::unique_ptr<llvm::MemoryBuffer> Saved;
    /// The length of a saved file's byte order mark, which editors hide.
    size_t Hidden = 0;
    Lines Shown{""};

    llvm::lsp::Range range(size_t Offset, size_t Length) const;
  };

  const Text &textOf(const std::string &File);
  const std::string &fileOf(const clang::tooling::DiagnosticMessage &At) const;
  llvm::lsp::Location locate(const clang::tooling::DiagnosticMessage &At);
  std::optional<QuickFix> fixOf(const clang::tooling::DiagnosticMessage &At,
                                llvm::StringRef Title, bool IsPreferred);

  const Documents &Open;
  const std::string &Home;
  const LintResult &Linted;
  std::map<std::string, Text> Texts;
};

} // namespace mpitidy::tool

#endif
