// Lays out edits so that lines keep to their source form and its last column.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_SYNTAX_EDITOR_H
#define MPITIDY_LIB_FRONTEND_FLANG_SYNTAX_EDITOR_H

#include "lib/frontend/Frontend.h"
#include "lib/frontend/flang/syntax/Lines.h"

#include <set>

namespace mpitidy::fortran {

/// A line break in an edit's text begins a new statement. An edit that starts
/// with one comes after a whole statement, and goes below that one's last line.
class Editor : public frontend::SourceMap {
public:
  explicit Editor(UnitText Text) : Text(std::move(Text)) {}

  [[nodiscard]] std::optional<frontend::Span>
  locate(ir::Range Where) const override;
  std::vector<frontend::Replacement> spell(const ir::Edits &Fix) override;

private:
  using Replacements = std::vector<frontend::Replacement>;

  [[nodiscard]] bool usesOnlyVisibleNames(const ir::Edit &Change) const;
  [[nodiscard]] std::string indentAt(const SourceText &In,
                                     unsigned Offset) const;
  [[nodiscard]] std::optional<std::string> wrap(llvm::StringRef Lines,
                                                const SourceText &In) const;
  bool addStatements(const ir::Edit &Change, Replacements &Done) const;
  bool editLines(const SourceText &In,
                 llvm::ArrayRef<frontend::Replacement> Changes,
                 Replacements &Done);

  UnitText Text;
  /// For each line, by its position: the texts that earlier fixes put into it,
  /// and how much longer each makes it.
  std::map<ir::Position, std::set<std::tuple<unsigned, std::string, int>>>
      Grown;
};

} // namespace mpitidy::fortran

#endif
