// The text behind source ranges, and where it may be changed.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_SYNTAX_SOURCETEXT_H
#define MPITIDY_LIB_FRONTEND_CLANG_SYNTAX_SOURCETEXT_H

#include "lib/frontend/clang/ast/Clang.h"
#include "lib/ir/Syntax.h"

namespace mpitidy::frontend {

class SourceText {
public:
  explicit SourceText(clang::Preprocessor &Macros)
      : Macros(Macros), Sources(Macros.getSourceManager()) {}

  /// These are empty or false unless `Where` is one stretch of one file.
  [[nodiscard]] llvm::StringRef text(ir::Range Where) const;
  [[nodiscard]] llvm::SmallVector<clang::Token> tokens(ir::Range Where) const;
  [[nodiscard]] bool canEdit(ir::Range Where) const;

  /// Includes the standard header `Name` in the file of `At`, before it.
  [[nodiscard]] ir::Edit include(llvm::StringRef Name,
                                 clang::SourceLocation At) const;
  /// Puts `Lines`, in braces if there are several, after the statement that
  /// `Call` is. Empty if it is not one, or does not stand in a block.
  [[nodiscard]] ir::Edits
  addBlockAfter(ir::Range Call, llvm::ArrayRef<std::string> Lines) const;

private:
  [[nodiscard]] clang::CharSourceRange inFile(ir::Range Where) const;
  [[nodiscard]] clang::Lexer lexerAt(clang::SourceLocation At) const;
  [[nodiscard]] bool isRepeatedArgument(clang::SourceRange Tokens) const;
  [[nodiscard]] llvm::StringRef lineEnd(clang::SourceLocation At) const;
  /// The comment after the token `Last` on its line, or else that token.
  [[nodiscard]] clang::SourceLocation
  withComment(clang::SourceLocation Last) const;

  clang::Preprocessor &Macros;
  const clang::SourceManager &Sources;
};

} // namespace mpitidy::frontend

#endif
