// The source behind a stored module's positions, with no front end behind it.

#ifndef MPITIDY_LIB_IR_STORAGE_SOURCETABLE_H
#define MPITIDY_LIB_IR_STORAGE_SOURCETABLE_H

#include "lib/ir/Syntax.h"

namespace mpitidy::ir {

/// Gives files, offsets and lines. It has no text, and spells no edit.
class SourceTable : public Syntax {
public:
  /// Positions that advance together with their offsets, within one line.
  struct Stretch {
    Position First = 0;
    /// One more than the index in `Files`; 0 if it is in no file.
    unsigned File = 0;
    unsigned Offset = 0;
    unsigned Line = 0;
    Position ShownAt = 0;
  };

  /// Copies what `Live` says of the positions. Relative paths are taken to
  /// start in `Folder`.
  SourceTable(const Syntax &Live, std::vector<Position> Used,
              llvm::StringRef Folder);
  SourceTable() = default;

  [[nodiscard]] std::string text(Range /*Where*/) const override { return ""; }
  [[nodiscard]] bool canEdit(Range /*Where*/) const override { return false; }
  [[nodiscard]] Position shownAt(Position At) const override;
  [[nodiscard]] std::optional<Location> locate(Position At) const override;
  [[nodiscard]] std::optional<std::int64_t>
  lowerBound(llvm::StringRef /*Array*/, Position /*At*/) const override {
    return UsualLowerBound;
  }

  std::vector<std::string> Files;
  /// Ordered by `First`. Each ends where the next begins.
  std::vector<Stretch> Stretches;
  std::optional<std::int64_t> UsualLowerBound;

private:
  [[nodiscard]] const Stretch *find(Position At) const;
};

} // namespace mpitidy::ir

#endif
