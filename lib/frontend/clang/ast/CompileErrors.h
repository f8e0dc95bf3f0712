// Where the source did not compile, and what the text there names.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_AST_COMPILEERRORS_H
#define MPITIDY_LIB_FRONTEND_CLANG_AST_COMPILEERRORS_H

#include "lib/frontend/clang/ast/Clang.h"

namespace mpitidy::frontend {

/// Identifiers and keywords.
using Words = llvm::SetVector<llvm::StringRef>;

class CompileErrors {
public:
  CompileErrors(clang::Preprocessor &Macros,
                llvm::ArrayRef<clang::SourceLocation> Errors);

  [[nodiscard]] bool empty() const { return Places.empty(); }
  /// The number of errors in the text that the tokens are expanded from.
  [[nodiscard]] std::size_t countIn(clang::SourceRange Tokens) const;
  [[nodiscard]] bool liesIn(clang::SourceRange Tokens) const {
    return countIn(Tokens) > 0;
  }
  /// Whether the text includes a file that was not found.
  [[nodiscard]] bool lacksFileIn(clang::SourceRange Tokens) const;
  /// Whether the text has an unknown name that may be a macro for a statement.
  [[nodiscard]] bool lacksMacroIn(clang::SourceRange Tokens) const;
  /// Whether the name at `Use` may mean a variable whose declaration the
  /// parser dropped, and not `Found`.
  [[nodiscard]] bool mayHide(const clang::NamedDecl *Found,
                             clang::SourceLocation Use) const;
  /// Whether a file with an error lacks a brace, so that any of its functions
  /// may end in the wrong place.
  [[nodiscard]] bool leaveBracesUnpaired() const;
  /// Whether the text has an error and lacks a parenthesis, so that the parser
  /// may have taken its statements for others.
  [[nodiscard]] bool leaveParenthesesUnpaired(clang::SourceRange Tokens) const;

  /// The words of the text, and of the macros that it names. With no `End`, the
  /// text ends at a semicolon.
  [[nodiscard]] Words wordsBetween(clang::SourceLocation Begin,
                                   clang::SourceLocation End) const;
  [[nodiscard]] Words wordsIn(clang::SourceRange Tokens) const;

private:
  void scan(clang::SourceLocation Begin,
            llvm::function_ref<bool(const clang::Token &)> Visit) const;
  [[nodiscard]] bool mayBeStatementMacro(clang::SourceLocation At) const;
  void noteDeclarators(clang::SourceLocation At);

  clang::Preprocessor &Macros;
  const clang::SourceManager &Sources;
  /// The places of the errors, outside macros and sorted.
  std::vector<clang::SourceLocation> Places;
  std::vector<clang::SourceLocation> MissingFiles;
  std::vector<clang::SourceLocation> MissingMacros;
  /// For each name, the errors that may be the type in a declaration of it.
  llvm::StringMap<llvm::SmallVector<clang::SourceLocation, 1>> Declarators;
};

} // namespace mpitidy::frontend

#endif
