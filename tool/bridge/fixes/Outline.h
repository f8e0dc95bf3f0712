// The statements of a file in all its builds, with what each defines and names.
//
// A parser sees one arm of each `#if`, so this reads tokens. Where they are
// ambiguous it takes a statement to define more, which only withholds a fix.

#ifndef MPITIDY_TOOL_BRIDGE_FIXES_OUTLINE_H
#define MPITIDY_TOOL_BRIDGE_FIXES_OUTLINE_H

#include "tool/bridge/fixes/Tokens.h"

#include <set>

namespace mpitidy::tool {

/// Tests of the preprocessor, each with the answer that is needed. Those that
/// ask about one macro are just its name.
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
  Conditions Under;
  /// A conditional begins or ends inside it.
  bool IsSplit = false;
  bool IsDirective = false;
  /// It is the head of a function, whose name it defines first.
  bool IsHead = false;
  /// It defines a macro that leaves out one of its arguments.
  bool DropsArgument = false;
  bool HasCall = false;
  /// In lower case for Fortran.
  std::vector<std::string> Words;
  std::vector<Definition> Defines;
  /// The file or the module that it brings in, if any.
  std::string Includes;
};

struct Outline {
  /// Stands for every name, as the subject of Fortran's `implicit`.
  static constexpr llvm::StringLiteral AnyName = "*";

  Outline(const frontend::File &Source, ir::SourceLanguage Language);

  frontend::File Source;
  std::vector<RawToken> Tokens;
  std::vector<Statement> Statements;
  /// Its file name and its modules.
  std::vector<std::string> Names;
};

} // namespace mpitidy::tool

#endif
