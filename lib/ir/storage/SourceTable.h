// The source behind a stored module's positions, with no front end behind it.

#ifndef MPITIDY_LIB_IR_STORAGE_SOURCETABLE_H
#define MPITIDY_LIB_IR_STORAGE_SOURCETABLE_H

#include "lib/ir/Syntax.h"

#include <map>

namespace mpitidy::ir {

/// Position `n` is entry `n - 1` of `Places`. Two expansions of a macro keep
/// their own entries, and entries keep the order of the front end's positions.
/// It gives text and lines, but spells no edit.
class SourceTable : public Syntax {
public:
  struct File {
    std::string Path;
    /// The stretches that `Ranges` cover, by offset. They do not touch.
    std::map<unsigned, std::string> Excerpts;
  };

  struct Place {
    /// One more than the index in `Files`; 0 if it is in no file.
    unsigned File = 0;
    unsigned Offset = 0;
    unsigned Line = 0;
    Position ShownAt = 0;
  };

  /// Copies what `Live` says of `Ranges`. `Renumbered` receives the table's
  /// position for each of `Live`'s.
  SourceTable(const Syntax &Live, llvm::ArrayRef<Range> Ranges,
              std::map<Position, Position> &Renumbered);
  SourceTable() = default;

  void copyLowerBound(const Syntax &Live, llvm::StringRef Array);

  [[nodiscard]] std::string text(Range Where) const override;
  [[nodiscard]] bool canEdit(Range /*Where*/) const override { return false; }
  [[nodiscard]] Position shownAt(Position At) const override;
  [[nodiscard]] std::optional<Location> locate(Position At) const override;
  [[nodiscard]] std::optional<std::int64_t>
  lowerBound(llvm::StringRef Array) const override;
  [[nodiscard]] std::string subarrayOf(const Node &Pack) const override;

  std::vector<File> Files;
  std::vector<Place> Places;
  /// The length in bytes of each range whose text lies in an excerpt.
  std::map<Range, unsigned> Lengths;
  /// The text of the other ranges, such as those that a macro supplies.
  std::map<Range, std::string> Texts;
  std::optional<std::int64_t> UsualLowerBound;
  std::map<std::string, std::optional<std::int64_t>, std::less<>> LowerBounds;
  /// By where the `Pack` begins.
  std::map<Position, std::string> Subarrays;

private:
  [[nodiscard]] const Place *find(Position At) const;
  void addText(Range Where, const std::string &Text);
};

} // namespace mpitidy::ir

#endif
