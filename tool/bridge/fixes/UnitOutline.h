// The statements of all the user's files in a unit.

#ifndef MPITIDY_TOOL_BRIDGE_FIXES_UNITOUTLINE_H
#define MPITIDY_TOOL_BRIDGE_FIXES_UNITOUTLINE_H

#include "tool/bridge/fixes/Outline.h"
#include "tool/bridge/fixes/TextReview.h"

#include "llvm/ADT/StringMap.h"

#include <deque>

namespace mpitidy::tool {

/// A statement, with the file that it is in.
using Located = std::pair<const Outline *, const Statement *>;

class UnitOutline {
public:
  explicit UnitOutline(const UnitText &Unit);

  /// The outline of the span's file, or null if that is not one of the user's
  /// files.
  [[nodiscard]] const Outline *fileOf(const frontend::Span &At) const;
  [[nodiscard]] llvm::SmallVector<Located>
  statementsAt(const frontend::Span &At) const;

  std::deque<Outline> Files;
  llvm::StringMap<
      llvm::SmallVector<std::pair<Located, const Statement::Definition *>, 1>>
      Definitions;

private:
  void inheritConditions();
};

} // namespace mpitidy::tool

#endif
