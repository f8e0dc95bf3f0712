// Splits a file into tokens as it is written, with every arm of every `#if`.

#ifndef MPITIDY_TOOL_BRIDGE_FIXES_TOKENS_H
#define MPITIDY_TOOL_BRIDGE_FIXES_TOKENS_H

#include "lib/frontend/Frontend.h"

namespace mpitidy::tool {

struct RawToken {
  enum class Kind : std::uint8_t {
    Name,
    Keyword,
    Literal,
    Punctuation,
    Comment,
    /// The `#` that opens a directive.
    Directive,
    /// The end of a directive or of a Fortran statement. It has no text.
    End,
    /// The `!$` before a line that is code only with OpenMP.
    Sentinel,
  };

  Kind Is = Kind::Punctuation;
  llvm::StringRef Text;
  unsigned Offset = 0;

  [[nodiscard]] bool is(Kind Other) const { return Is == Other; }
  [[nodiscard]] bool isWord() const {
    return is(Kind::Name) || is(Kind::Keyword);
  }
};

std::vector<RawToken> tokenize(const frontend::File &Source,
                               ir::SourceLanguage Language);

} // namespace mpitidy::tool

#endif
