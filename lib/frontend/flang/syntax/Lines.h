// The lines of a unit's files, in either source form.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_SYNTAX_LINES_H
#define MPITIDY_LIB_FRONTEND_FLANG_SYNTAX_LINES_H

#include "lib/frontend/flang/reader/Session.h"

namespace mpitidy::fortran {

/// In fixed form, what comes before a statement: a label and a mark.
constexpr unsigned Margin = 6;

/// Offsets into one file.
struct Line {
  unsigned Begin = 0;
  /// The end of the code, before any comment, sequence number and trailing
  /// blanks.
  unsigned CodeEnd = 0;
  /// The end of the line, before its line break.
  unsigned End = 0;
  /// A character literal goes on to or comes from another line.
  bool SplitsLiteral = false;
};

/// The column that follows `Text`, a line's beginning, counted from 0.
unsigned widthOf(llvm::StringRef Text, const Dialect &Rules);

/// A file, and the files that what it calls may be in.
struct UnitText {
  const ParsedFile &File;
  std::vector<const SourceText *> All;

  /// Returns null unless both ends are in one of the user's files.
  [[nodiscard]] const SourceText *find(ir::Range Where) const;
  /// The text of the range, which may span lines; empty if a macro has a part
  /// in either end.
  [[nodiscard]] llvm::StringRef bytes(ir::Range Where) const;
  [[nodiscard]] Line lineAt(const SourceText &In, unsigned Offset) const;
  /// The innermost procedure around the position, or null.
  [[nodiscard]] const Procedure *procedureAt(ir::Position At) const;
};

} // namespace mpitidy::fortran

#endif
