// The statements of a file in all its builds, with what each defines and names.
//
// A parser sees one arm of each `#if`, so this reads tokens. Where they are
// ambiguous it takes a statement to define more, which only withholds a fix.

#ifndef MPITIDY_TOOL_BRIDGE_FIXES_OUTLINE_H
#define MPITIDY_TOOL_BRIDGE_FIXES_OUTLINE_H

#include "tool/bridge/fixes/Tokens.h"

#include <set>

namespace mpitidy::tool {

/// Preprocessor tests, each with the value that it must have. A test of a
/// single macro is stored as the macro's name.
using Conditions = std::set<std::pair<std::string, bool>>;

struct Statement {
  /// A name, and the names that its type or value is made of.
  struct Definition {
    std::string Name;
    std::vector<std::string> Uses;
  };

  unsigned Begin = 0;
  unsigned End = 0;
  /// The number of its outermost function in the file, or 0.
  unsigned Function = 0;
  /// The conditions under which the statement is compiled.
  Conditions Under;
  /// Whether a conditional begins or ends inside the statement.
  bool IsSplit = false;
  bool IsDirective = false;
  /// Whether this is the head of a function. Its first definition is then the
  /// function's name.
  bool IsHead = false;
  /// Whether this defines a macro that leaves out one of its arguments.
  bool DropsArgument = false;
  bool HasCall = false;
  /// The statement's names and keywords, in lower case for Fortran.
  std::vector<std::string> Words;
  std::vector<Definition> Defines;
  /// The file that the statement includes or the module that it uses, if any.
  std::string Includes;
};

struct Outline {
  /// Stands for every name, as the subject of Fortran's `implicit`.
  static constexpr llvm::StringLiteral AnyName = "*";

  Outline(const frontend::File &Source, ir::SourceLanguage Language);

  frontend::File Source;
  std::vector<RawToken> Tokens;
  std::vector<Statement> Statements;
  /// The names by which other files refer to this one: its file name and the
  /// modules that it defines.
  std::vector<std::string> Names;
};

} // namespace mpitidy::tool

#endif
